#include <ranges>

#include "core/domain/device_stages.h"
#include "core/image/resample.h"
#include "core/inference/pipeline.h"

namespace dn {

std::optional<ScoreMap> Pipeline::computeOnDevice(Stage stage, const Task& task) {
    const DeviceStages* device = source_.encoding->deviceStages.get();
    if (device == nullptr || !device->canComputeStages() || cacheBoxScores_) return std::nullopt;
    if (stage.branch == Branch::ensemble && options_.ensemble != EnsembleRule::mean) return std::nullopt;

    StagePlan plan{.size = mapSize_, .channels = static_cast<int>(classes().size()), .boxWeight = boxWeight()};
    std::vector<BoxResult*> enabledBoxes;
    if (stage.branch != Branch::image) {
        updateBoxes();
        plan.perBox = {{}, options_.aggregation};
        for (BoxResult& result : boxes_) {
            if (result.isEnabled) plan.perBox->boxes.push_back(enabledBoxes.emplace_back(&result)->box);
        }
    }
    if (stage.branch != Branch::boxes) plan.imageScores = getImageScorer().scoreImage();
    if (stage.crf) {
        plan.crfImage = resampleImage(*source_.image, source_.window, mapSize_);
        plan.crfOptions = options_.crfOptions;
    }
    StageResult result = device->computeStage(plan, task);
    for (const auto& [box, object] : std::views::zip(enabledBoxes, result.objectLogits)) box->objectLogits = object;
    return std::move(result.probabilities);
}

}  // namespace dn
