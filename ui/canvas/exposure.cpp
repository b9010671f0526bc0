#include "ui/canvas/exposure.h"

namespace dn::ui {

void Exposure::recordPaint(const Box& visibleBox) {
    const QRect rect(visibleBox.x0, visibleBox.y0, visibleBox.width(), visibleBox.height());
    if (QRegion(rect).subtracted(painted_).isEmpty()) return;
    painted_ += rect;
    paints_.emplace_back(Clock::now(), rect);
}

bool Exposure::covers(const Box& box) const {
    const auto latestTime = Clock::now() - minDuration;
    QRegion unseen(box.x0, box.y0, box.width(), box.height());
    for (const auto& [time, rect] : paints_) {
        if (time <= latestTime) unseen -= rect;
    }
    return unseen.isEmpty();
}

}  // namespace dn::ui
