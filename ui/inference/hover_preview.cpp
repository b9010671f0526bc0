#include "ui/inference/hover_preview.h"

#include <utility>

namespace dn::ui {

HoverPreview::HoverPreview(PromptController& promptController) : promptController_(promptController) {
    connect(&promptController.encoder(), &PromptEncoder::encodingFinished, this, &HoverPreview::startJob);
    connect(&promptController.promptModelManager(), &PromptModelManager::stateChanged, this, &HoverPreview::clearMask);
}

void HoverPreview::setPixel(std::optional<Point> pixel) {
    if (std::exchange(pixel_, pixel) == pixel) return;
    if (pixel) {
        startJob();
    } else {
        clearMask();
    }
}

void HoverPreview::startJob() {
    if (!pixel_ || isJobRunning_) return;
    const auto computeMask = promptController_.prepareClickPreview(*pixel_);
    if (!computeMask) return clearMask();
    isJobRunning_ = true;
    // An error is not reported here, because a click reports it.
    jobs_.enqueueJob(
        promptController_.candidateJobs(),
        [this, computeMask, pixel = *pixel_](const Task&) {
            return [this, pixel, region = computeMask()] { finishJob(pixel, region); };
        },
        [this, pixel = *pixel_](const QString&) { finishJob(pixel, {}); });
}

void HoverPreview::finishJob(Point pixel, const Region& region) {
    isJobRunning_ = false;
    emit maskChanged(region);  // Also for an earlier pixel, so that the preview follows a moving pointer.
    if (pixel_ != pixel) startJob();
}

void HoverPreview::clearMask() {
    jobs_.cancelJobs();
    isJobRunning_ = false;
    emit maskChanged({});
}

}  // namespace dn::ui
