#include "core/training/optim/losses.h"

#include "core/nn/adapters/box_proposals.h"
#include "core/training/data/core_targets.h"

namespace dn {
namespace {

Tensor computeBinaryCrossEntropy(const Tensor& logits, const Tensor& targets) {
    return torch::binary_cross_entropy_with_logits(logits, targets, {}, {}, at::Reduction::None);
}

Tensor computeBoxAreas(const Tensor& topLeft, const Tensor& bottomRight) {
    const auto lengths = (bottomRight - topLeft).clamp_min(0).unbind(1);
    return lengths[0] * lengths[1];
}

}  // namespace

Tensor computeClassLoss(const Tensor& scores, const Tensor& classes, double iouLossWeight) {
    // Autocast would round the batch-wide sums below to bf16.
    const c10::impl::ExcludeDispatchKeyGuard disableAutocast(c10::autocast_dispatch_keyset);
    const Tensor logProbabilities = toChannelsLast(scores.to(torch::kFloat)).flatten(0, 2).log_softmax(1);
    const Tensor labels = classes.to(scores.device()).flatten().to(torch::kLong);
    const Tensor validMask = labels.ne(ignoreId).to(torch::kFloat);
    const Tensor targets = labels.masked_fill(labels.eq(ignoreId), 0);
    const Tensor targetLogProbabilities = logProbabilities.gather(1, targets.unsqueeze(1)).squeeze(1);
    Tensor loss = -(targetLogProbabilities * validMask).sum() / validMask.sum().clamp_min(1);
    if (iouLossWeight == 0) return loss;

    const Tensor classZeros = torch::zeros(scores.size(1), validMask.options());
    const Tensor groundTruthAreas = classZeros.index_add(0, targets, validMask);
    const Tensor intersections = classZeros.index_add(0, targets, targetLogProbabilities.exp() * validMask);
    const Tensor predictedAreas = validMask.unsqueeze(0).mm(logProbabilities.exp()).squeeze(0);
    const Tensor isPresent = groundTruthAreas.gt(0);
    const Tensor iou = intersections / (groundTruthAreas + predictedAreas - intersections + 1);
    return loss + iouLossWeight * ((1 - iou) * isPresent).sum() / isPresent.sum().clamp_min(1);
}

Tensor computeObjectLoss(std::span<const Tensor> logits, const Tensor& objectMasks) {
    constexpr double coarseWeight = 0.15;
    const Tensor target = objectMasks.to(logits.back().device()).unsqueeze(1);
    const Tensor foregroundMask = target.eq(1).to(torch::kFloat);
    const Tensor validMask = target.ne(ignoreId).to(torch::kFloat);
    const auto sumPerExample = [](const Tensor& maps) { return maps.sum({1, 2, 3}); };
    const Tensor hasObject = sumPerExample(foregroundMask).gt(0);

    Tensor loss = torch::zeros({}, foregroundMask.options());
    for (const Tensor& levelLogits : logits) {
        const auto stride = target.size(2) / levelLogits.size(2);
        const Tensor weights = torch::avg_pool2d(validMask, stride);
        const Tensor pooledTarget = torch::avg_pool2d(foregroundMask, stride);
        const Tensor floatLogits = levelLogits.to(torch::kFloat).contiguous();
        const Tensor crossEntropy =
            sumPerExample(computeBinaryCrossEntropy(floatLogits, pooledTarget / weights.clamp_min(1e-6)) * weights) /
            (sumPerExample(weights) + 1);
        const Tensor probabilities = floatLogits.sigmoid();
        const Tensor intersection = sumPerExample(probabilities * pooledTarget);
        const Tensor iou =
            intersection / (sumPerExample(probabilities * weights) + sumPerExample(pooledTarget) - intersection + 1e-3);
        loss = loss + ((crossEntropy + 1 - iou) * hasObject).mean() * (stride == 1 ? 1 : coarseWeight);
    }
    return loss;
}

Tensor computeCoreLoss(const Tensor& logits, const Tensor& coreTargets) {
    constexpr double contactWeight = 4;
    const Tensor target = coreTargets.to(logits.device());
    const Tensor weights = target.ne(ignoreId).to(torch::kFloat).masked_fill_(target.eq(contactValue), contactWeight);
    const Tensor crossEntropy =
        computeBinaryCrossEntropy(logits.to(torch::kFloat), target.eq(coreValue).to(torch::kFloat));
    return 3 * (crossEntropy * weights).sum() / weights.sum().clamp_min(1);
}

Tensor computeLayoutLoss(const Tensor& predictions, const LayoutExample& example) {
    const auto device = predictions.device();
    const auto predictedCorners = decodePredictedBoxes(predictions).chunk(2, 1);
    const auto targetCorners = example.boxes.to(device).chunk(2, 1);
    const Tensor intersection =
        computeBoxAreas(predictedCorners[0].maximum(targetCorners[0]), predictedCorners[1].minimum(targetCorners[1]));
    const Tensor unionArea = computeBoxAreas(predictedCorners[0], predictedCorners[1]) +
                             computeBoxAreas(targetCorners[0], targetCorners[1]) - intersection + 1e-4;
    const Tensor enclosingArea =
        computeBoxAreas(predictedCorners[0].minimum(targetCorners[0]), predictedCorners[1].maximum(targetCorners[1])) +
        1e-4;
    const Tensor iou = intersection / unionArea;

    const Tensor weights = example.weights.to(device);
    const Tensor logits = predictions[0][0].flatten().to(torch::kFloat);
    const Tensor foregroundLoss =
        (weights * (2 - iou - unionArea / enclosingArea + computeBinaryCrossEntropy(logits, iou.detach()) / 2)).sum();
    // Most background cells are easy negatives, so each is weighted by its predicted objectness, as in focal loss.
    const Tensor backgroundLoss =
        (example.backgroundMask.to(device) * torch::softplus(logits) * logits.detach().sigmoid()).mean();
    constexpr double weightSumOffset = 8;
    return foregroundLoss / (weights.sum() + weightSumOffset) + backgroundLoss;
}

}  // namespace dn
