#include "ui/features/training/run_preview.h"

#include "core/review/trained_model.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/prediction_guard.h"

namespace dn::ui {
namespace {

constexpr qint64 minReloadIntervalMs = 1000;
constexpr qint64 intervalPerReloadTime = 4;

}  // namespace

void RunPreview::updateWeights(const Run& run) {
    ModelManager& modelManager = context_.modelManager;
    const SegmentationController& segmentation = context_.segmentationController;
    if (modelManager.isLoadingPreview() || segmentation.isBusy()) return;
    if (reloadTimer_.isValid()) {
        nextReloadDeadline_.setRemainingTime(
            std::max(minReloadIntervalMs, intervalPerReloadTime * reloadTimer_.elapsed()));
        reloadTimer_.invalidate();
    }
    const auto& modelTime = run.report.bestModelTime;
    if (!modelTime || modelTime == loadedModelTime_ || !nextReloadDeadline_.hasExpired() ||
        assessRun(run.report.status) != RunAssessment::usable)
        return;
    // A new model would discard the inspector's box edits.
    if (context_.predictionGuard.isAcceptPending() || segmentation.edits() != BoxEdits()) return;
    loadedModelTime_ = modelTime;
    reloadTimer_.start();
    modelManager.previewWeights(run.directory.bestModelFile());
}

}  // namespace dn::ui
