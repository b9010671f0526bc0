#include "ui/inference/prediction.h"

#include <algorithm>

#include "ui/common/async_release.h"

namespace dn::ui {

std::shared_ptr<const LabelMap> Prediction::labels(Stage stage) const {
    const auto found = labels_.find(pipeline.findCachedProbabilities(stage));
    return found == labels_.end() ? nullptr : found->second;
}

void Prediction::compute(Stage stage, const Task& task) {
    if (labels(stage)) return;
    std::erase_if(labels_, [this](const auto& entry) {
        return std::ranges::none_of(pipeline.stages(), [&](Stage pipelineStage) {
            return pipeline.findCachedProbabilities(pipelineStage) == entry.first;
        });
    });
    auto stageLabels = makeSharedWithAsyncRelease<const LabelMap>(pipeline.computeLabels(stage, task));
    labels_[pipeline.findCachedProbabilities(stage)] = std::move(stageLabels);
}

std::shared_ptr<const Labels> Prediction::computeResult(const Task& task) {
    compute(pipeline.finalStage(), task);
    const std::pair cacheKey(finalLabels(), pipeline.edits());
    if (cacheKey == resultCacheKey_) return result_;
    auto seeds = pipeline.computeObjectSeeds(pipeline.finalStage(), task);
    Labels merged{*cacheKey.first, {}};
    if (zoomOptions_ == pipeline.options())
        mergeZoomedWindows(zoomedWindows_, pipeline.classes(), merged.classes, seeds);
    merged.objects = assignObjectIds(merged.classes, pipeline.source().window, seeds, pipeline.source().info);
    result_ = makeSharedWithAsyncRelease<const Labels>(std::move(merged));
    resultCacheKey_ = cacheKey;
    return result_;
}

bool Prediction::updateZoomSearch(const Model& model, const Task& task) {
    if (!needsZoomSearch(pipeline) || zoomOptions_ == pipeline.options()) return false;
    const bool hadWindows = !zoomedWindows_.empty();
    zoomedWindows_ = searchZoomedWindows(model, pipeline, true, task);
    zoomOptions_ = pipeline.options();
    if (hadWindows || !zoomedWindows_.empty()) resultCacheKey_ = {};
    return true;
}

}  // namespace dn::ui
