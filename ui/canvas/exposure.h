#pragma once

#include <QRegion>
#include <chrono>
#include <vector>

#include "core/domain/geometry.h"

namespace dn::ui {

/// Records which parts of the image an overlay was painted over, and when, to tell whether the user can have seen it.
class Exposure {
public:
    /// Human reaction time: input that follows a paint sooner than this was not a response to it.
    static constexpr std::chrono::milliseconds minDuration{200};

    void recordPaint(const Box& visibleBox);
    void reset() { *this = {}; }

    /// Whether every pixel of `box` was painted at least `minDuration` ago.
    bool covers(const Box& box) const;

private:
    using Clock = std::chrono::steady_clock;

    QRegion painted_;
    std::vector<std::pair<Clock::time_point, QRect>> paints_;  ///< Only those that extended `painted_`.
};

}  // namespace dn::ui
