#pragma once

#include <algorithm>
#include <chrono>
#include <limits>

namespace dn {

/// Tracks the elapsed seconds of one trainer invocation against its time limit.
class TrainingClock {
public:
    /// 0 disables the limit.
    void setLimit(double seconds) { limit_ = seconds > 0 ? seconds : std::numeric_limits<double>::infinity(); }
    double limit() const { return limit_; }
    bool isLimited() const { return limit_ != std::numeric_limits<double>::infinity(); }

    double elapsed() const {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - startTime_).count() - excludedSeconds_;
    }

    /// Returns the value of elapsed() at which `fraction` of the currently remaining time will have passed.
    double computeDeadline(double fraction) const { return elapsed() + fraction * (limit_ - elapsed()); }

    /// Seconds until the limit, minus a 1.5 s margin for process startup and shutdown.
    double remaining() const { return limit_ - elapsed() - 1.5; }

    /// Returns a clock whose remaining time is `fraction` of this one's.
    TrainingClock limitToFraction(double fraction) const {
        TrainingClock clock = *this;
        if (isLimited()) clock.limit_ -= (1 - fraction) * std::max(0.0, remaining());
        return clock;
    }

    /// Subtracts time spent paused from elapsed().
    void excludeSeconds(double seconds) { excludedSeconds_ += seconds; }

private:
    std::chrono::steady_clock::time_point startTime_ = std::chrono::steady_clock::now();
    double limit_ = std::numeric_limits<double>::infinity();
    double excludedSeconds_ = 0;
};

}  // namespace dn
