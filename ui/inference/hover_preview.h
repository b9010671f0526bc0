#pragma once

#include "ui/inference/prompt_controller.h"

namespace dn::ui {

/// The mask that a click on the hovered pixel would give. At most one job runs, and the next is for the latest pixel.
class HoverPreview : public QObject {
    Q_OBJECT

public:
    explicit HoverPreview(PromptController& promptController);

    /// Nullopt removes the preview.
    void setPixel(std::optional<Point> pixel);

signals:
    /// `region` is empty if there is no preview.
    void maskChanged(const dn::Region& region);

private:
    void startJob();
    void finishJob(Point pixel, const Region& region);
    void clearMask();

    PromptController& promptController_;
    std::optional<Point> pixel_;
    bool isJobRunning_ = false;
    JobScope jobs_;
};

}  // namespace dn::ui
