#include "ui/inference/segmentation_controller.h"

#include <algorithm>
#include <utility>

#include "core/inference/tiled_inference.h"
#include "ui/common/async_release.h"
#include "ui/inference/encoding_cache.h"

namespace dn::ui {

SegmentationController::SegmentationController(ModelManager& modelManager, QObject* parent)
    : QObject(parent), modelManager_(modelManager) {
    // Prefetch errors are not reported, because the image is encoded again when it is opened.
    for (const JobRunner* runner : {&predictionJobs_, &tiledPredictionJobs_}) {
        connect(runner, &JobRunner::progressChanged, this, &SegmentationController::progressChanged);
        connect(runner, &JobRunner::busyChanged, this, [this] { emit busyChanged(isBusy()); });
        connect(runner, &JobRunner::noticeReported, this, &SegmentationController::noticeReported);
        connect(runner, &JobRunner::failed, this, &SegmentationController::failed);
    }
    connect(&modelManager, &ModelManager::loadingChanged, this, [this] { emit busyChanged(isBusy()); });
    connect(&modelManager, &ModelManager::modelActivated, this, [this] {
        prefetchJobs_.cancelJobs();
        restartInference();
    });
}

void SegmentationController::setImage(std::shared_ptr<const Image> image, const QString& rejectionReason) {
    if (!rejectionReason.isEmpty()) image.reset();
    if (image == image_ && rejectionReason == rejectionReason_) return;
    image_ = std::move(image);
    rejectionReason_ = rejectionReason;
    if (image_ != std::exchange(nextImage_, nullptr)) prefetchJobs_.cancelJobs();
    restartInference();
    emit imageChanged();
}

void SegmentationController::setResultFilter(std::function<bool(const ModelInfo&)> isResultNeeded) {
    const bool wasSuspended = isSuspended();
    isResultNeeded_ = std::move(isResultNeeded);
    applySuspension(wasSuspended);
}

bool SegmentationController::isSuspended() const {
    const auto model = modelManager_.model();
    return model && visibleStages_.empty() && isResultNeeded_ && !isResultNeeded_(model->info());
}

void SegmentationController::applySuspension(bool wasSuspended) {
    if (isSuspended() == wasSuspended) return;
    for (JobRunner* runner : {&predictionJobs_, &tiledPredictionJobs_, &prefetchJobs_}) runner->cancelJobs();
    startPrediction();
    startTiledPrediction();
}

void SegmentationController::setVisibleBox(const Box& visibleBox) {
    visibleBox_ = visibleBox;
    if (!visibleStages_.empty() && computeStageWindow() != stageWindow_) restartStages();
}

bool SegmentationController::isTiled() const { return image_ && computeStageWindow() != image_->bounds(); }

Box SegmentationController::computeStageWindow() const {
    if (!image_) return {};
    const auto model = modelManager_.model();
    const Tiling tiling(image_->size(), model ? model->info().scale : WorkingScale{});
    return tiling.getWindow(tiling.findTileIndex(visibleBox_.center()));
}

void SegmentationController::setResult(std::shared_ptr<const Labels> result) {
    if (result == result_) return;
    result_ = std::move(result);
    emit resultChanged();
}

void SegmentationController::restartInference() {
    tiledPredictionJobs_.cancelJobs();
    tiledOptions_.reset();
    setResult(nullptr);
    startTiledPrediction();
    restartStages();
}

void SegmentationController::restartStages() {
    predictionJobs_.cancelJobs();
    stageWindow_ = computeStageWindow();
    workingPrediction_ = makeSharedWithAsyncRelease<std::optional<Prediction>>();
    prediction_.reset();
    edits_ = {};
    startPrediction();
    emit editsChanged();
    emit predictionChanged();
}

void SegmentationController::prefetch(std::shared_ptr<const Image> image) {
    nextImage_ = std::move(image);
    if (!isBusy()) startPrefetch();
}

void SegmentationController::startPrefetch() {
    if (!nextImage_ || !modelManager_.model() || isSuspended() || prefetchJobs_.isBusy()) return;
    if (Tiling(nextImage_->size(), modelManager_.model()->info().scale).count() > 1) return;
    startEncoding(nextImage_);
}

void SegmentationController::startEncoding(const std::shared_ptr<const Image>& image) {
    prefetchJobs_.replaceJobs([encodings = modelManager_.encodings(), image](const JobContext& job) {
        encodings->encode(image, image->bounds(), job.task);
    });
}

void SegmentationController::setOptions(const SegmentOptions& options) {
    if (options == options_) return;
    const SegmentOptions oldOptions = std::exchange(options_, options);
    if (oldOptions.proposals != options.proposals || oldOptions.edgeModel != options.edgeModel ||
        oldOptions.minBoxSide != options.minBoxSide)
        setEdits({});
    startPrediction();
    startTiledPrediction();
    emit optionsChanged();
}

void SegmentationController::setEdits(const BoxEdits& edits) {
    if (std::exchange(edits_, edits) == edits) return;
    startPrediction();
    emit editsChanged();
}

void SegmentationController::setVisibleStages(std::vector<Stage> stages) {
    if (stages == visibleStages_) return;
    const bool wasSuspended = isSuspended();
    visibleStages_ = std::move(stages);
    applySuspension(wasSuspended);
    if (computeStageWindow() == stageWindow_) {
        startPrediction();
    } else {
        restartStages();
    }
}

bool SegmentationController::isUpToDate() const {
    if (isSuspended()) return true;
    if (isTiled() && (tiledOptions_ != options_ || visibleStages_.empty())) return tiledOptions_ == options_;
    if (!prediction_ || !result_) return false;
    const Pipeline& pipeline = prediction_->pipeline;
    const auto isDone = [&](Stage stage) { return !pipeline.hasBranch(stage.branch) || prediction_->labels(stage); };
    return pipeline.options() == options_ && pipeline.edits() == edits_ && prediction_->finalLabels() &&
           std::ranges::all_of(visibleStages_, isDone);
}

void SegmentationController::cancel() {
    modelManager_.cancelLoading();
    predictionJobs_.cancelJobs();
    tiledPredictionJobs_.cancelJobs();
    prefetchJobs_.cancelJobs();
}

void SegmentationController::resume() {
    modelManager_.loadModelIfMissing();
    startPrediction();
    startTiledPrediction();
}

void SegmentationController::startTiledPrediction() {
    if (!modelManager_.model() || !isTiled() || isSuspended()) return;
    tiledPredictionJobs_.cancelJobs();
    if (tiledOptions_ == options_) return;
    const auto& partnerCache = modelManager_.partnerEncodings();
    tiledPredictionJobs_.replaceJobs([this, primaryModel = modelManager_.model(),
                                      partnerModel = partnerCache ? partnerCache->model() : nullptr, image = image_,
                                      options = options_](const JobContext& job) {
        auto result = makeSharedWithAsyncRelease<const Labels>(
            segmentTiles({*primaryModel, partnerModel.get(), options}, image, {.objects = true}, job.task).labels);
        job.postResult([this, options, result = std::move(result)] {
            tiledOptions_ = options;
            setResult(result);
        });
    });
}

void SegmentationController::startPrediction() {
    if (!image_ || !modelManager_.model() || (isTiled() && visibleStages_.empty())) return;
    if (isSuspended()) {
        // Such a model's encoding also guides the prompts.
        if (modelManager_.model()->info().promptGuidanceWeight > 0) startEncoding(image_);
        return;
    }
    predictionJobs_.replaceJobsKeepingResults(
        [this, workingPrediction = workingPrediction_, primaryCache = modelManager_.encodings(),
         partnerCache = modelManager_.partnerEncodings(), image = image_, options = options_, edits = edits_,
         visibleStages = visibleStages_, window = stageWindow_](const JobContext& job) {
            if (!workingPrediction->has_value()) {
                Pipeline pipeline(primaryCache->encode(image, window, job.task), options);
                if (partnerCache) pipeline.setEnsemblePartner(partnerCache->encode(image, window, job.task));
                pipeline.enableBoxScoreCache();
                workingPrediction->emplace(std::move(pipeline));
            }
            Prediction& current = **workingPrediction;
            const auto publish = [&] {
                job.postResult([this, snapshot = makeSharedWithAsyncRelease<const Prediction>(current)] {
                    prediction_ = snapshot;
                    emit predictionChanged();
                });
            };
            current.pipeline.setOptions(options);
            current.pipeline.setEdits(edits);
            for (const Stage stage : visibleStages) {
                if (current.pipeline.hasBranch(stage.branch)) current.compute(stage, job.task);
            }
            if (!visibleStages.empty() && !current.finalLabels()) publish();
            current.compute(current.pipeline.finalStage(), job.task);
            publish();
            if (window != image->bounds()) return;
            job.postResult([this, result = current.computeResult(job.task)] {
                setResult(result);
                startPrefetch();
            });
            if (current.updateZoomSearch(*primaryCache->model(), job.task))
                job.postResult([this, result = current.computeResult(job.task)] { setResult(result); });
        });
}

}  // namespace dn::ui
