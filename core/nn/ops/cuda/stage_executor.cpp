#include "core/nn/ops/cuda/stage_executor.h"

#include "core/domain/translation.h"
#include "core/nn/ops/cuda/pipeline_ops.h"
#include "core/nn/tensors.h"

namespace dn::cuda {

StageResult StageExecutor::computeStage(const StagePlan& plan, const Task& task) const {
    const c10::InferenceMode inference;
    return translateTorchErrors([&] {
        BoxBranchResult boxResult = plan.perBox ? runBoxBranch(plan, task) : BoxBranchResult();
        Tensor map = plan.imageScores.empty() ? boxResult.probabilities : runImageBranch(plan);
        if (plan.perBox && !plan.imageScores.empty()) {
            // As in the host ensemble, use only the whole-image map where the box probabilities are uniform.
            const Tensor isNonUniform = (boxResult.probabilities.amax(2, true) * plan.channels).ge(1.0001);
            map = map.lerp(boxResult.probabilities, isNonUniform.to(torch::kFloat) * plan.boxWeight);
        }
        if (!plan.crfImage.empty()) map = denseCrf(plan.crfImage, map, plan.crfOptions, task);
        return StageResult{toScoreMap(map.permute({2, 0, 1})), std::move(boxResult.objectLogits)};
    });
}

StageExecutor::BoxBranchResult StageExecutor::runBoxBranch(const StagePlan& plan, const Task& task) const {
    constexpr int batchSize = 64;
    const std::scoped_lock lock(mutex_);
    if (cachedBoxResult_.probabilities.defined() && cachedBoxResult_.request == *plan.perBox &&
        cachedBoxResult_.probabilities.sizes().equals({plan.size.height, plan.size.width, plan.channels}))
        return cachedBoxResult_;

    const std::span<const Box> boxes = plan.perBox->boxes;
    const Aggregation rule = plan.perBox->aggregation;
    const Tensor map =
        makeFilledMap(plan, rule == Aggregation::max && !boxes.empty() ? std::numeric_limits<float>::lowest() : 0);
    std::vector<std::shared_ptr<const FloatMap>> objectLogits(boxes.size());
    forEachAdaptiveBatch(static_cast<int>(boxes.size()), batchSize, [&](int first, int count) {
        task.reportProgress(i18n::tr("Scoring boxes"), first, std::ssize(boxes));
        const InferenceScope scope(runtime_);
        const BoxOutput output = decodeBoxes_(boxes.subspan(first, count));
        const Tensor logits = output.objectLogits.empty() ? Tensor() : output.objectLogits.back().cpu();
        std::vector<Box> crops;
        for (int index = 0; index < count; ++index) {
            crops.push_back(makeSquareCrop(boxes[first + index]));
            if (logits.defined())
                objectLogits[first + index] = std::make_shared<const FloatMap>(toFloatMap(logits[index][0]));
        }
        aggregateScores(output.scores, crops, window_, rule, map);
    });
    return cachedBoxResult_ = {*plan.perBox, map.softmax(2), std::move(objectLogits)};
}

Tensor StageExecutor::runImageBranch(const StagePlan& plan) const {
    const Tensor scores = toTensor(plan.imageScores).unsqueeze(0).to(runtime_.device);
    // Aggregating a single window-sized box resizes the scores.
    const Tensor map = makeFilledMap(plan, 0);
    aggregateScores(toChannelsFirst(scores), {&window_, 1}, window_, Aggregation::sum, map);
    return map.softmax(2);
}

Tensor StageExecutor::makeFilledMap(const StagePlan& plan, float value) const {
    return torch::full({plan.size.height, plan.size.width, plan.channels}, value,
                       torch::dtype(torch::kFloat).device(runtime_.device));
}

}  // namespace dn::cuda
