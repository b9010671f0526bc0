#include "core/nn/models/fast/object_trunk.h"

#include "core/nn/hints.h"
#include "core/nn/ops/operations.h"

namespace dn {
namespace {

constexpr int trunkHeadCount = 3;
constexpr int channelsPerRegion = 3;

Tensor flattenCells(const Tensor& maps) { return toChannelsLast(maps).flatten(1, 2); }

Tensor unflattenCells(const Tensor& cells) {
    return toChannelsFirst(cells.unflatten(1, {ObjectTrunk::side, ObjectTrunk::side}));
}

/// For each of the K `regions`, [N, cells, K], returns the fraction of each cell's sharp and soft affinity weights that
/// falls in the region, and the cell's mean cosine similarity to it.
Tensor propagateRegions(const ObjectTrunk::Affinity& affinity, const Tensor& regions) {
    const Tensor normalizedRegions = regions / (regions.sum(1, true) + 1e-3);
    return torch::cat(
        {multiplyMatrices(affinity.sharpWeights, regions) * 2, multiplyMatrices(affinity.softWeights, regions) * 2,
         multiplyMatrices(affinity.cosine, normalizedRegions) * 3},
        2);
}

}  // namespace

ObjectTrunk::Attention::Attention()
    : queryKeyValue_(addDense("queryKeyValue", width, 3 * width, 0.7)),
      output_(addDense("output", width, width, 0.3)),
      affinityScale_(register_parameter("trust", torch::tensor({0.0F, 0.5F, 1.0F}))) {}

Tensor ObjectTrunk::Attention::forward(const Tensor& maps, const Tensor& cosine) const {
    constexpr int headWidth = width / trunkHeadCount;
    const auto queryKeyValue = queryKeyValue_->forward(flattenCells(normalizeChannels(maps)))
                                   .unflatten(2, {3, trunkHeadCount, headWidth})
                                   .permute({2, 0, 3, 1, 4})
                                   .unbind();
    const Tensor attentionLogits =
        multiplyMatrices(queryKeyValue[0] / std::sqrt(headWidth), queryKeyValue[1].transpose(2, 3));
    const Tensor weights =
        softmaxRows(attentionLogits.addcmul(cosine.unsqueeze(1), affinityScale_.view({1, -1, 1, 1}) * 10));
    return maps +
           unflattenCells(output_->forward(multiplyMatrices(weights, queryKeyValue[2]).transpose(1, 2).flatten(2)));
}

ObjectTrunk::ObjectTrunk()
    : positionEmbedding_(register_parameter("position", torch::randn(side * side * width) * 0.1)),
      hintProjection_(
          addConv("fromHints",
                  {.inChannels = hint::channelCount + 6 * channelsPerRegion, .outChannels = width, .relu = false})),
      auxiliaryHead_(
          addConv("guess", {.inChannels = width, .outChannels = 1, .kernelSize = 1, .relu = false, .gain = 0.1})),
      auxiliaryProjection_(addConv(
          "fromGuess", {.inChannels = 2 * channelsPerRegion, .outChannels = width, .relu = false, .gain = 0.5})),
      outputHead_(
          addConv("logits", {.inChannels = width, .outChannels = 1, .kernelSize = 1, .relu = false, .gain = 0.1})) {
    for (const int dilation : {1, 2, 1, 1}) {
        residuals_.push_back(register_module("residual" + std::to_string(residuals_.size()),
                                             std::make_shared<ResidualBlock>(width, dilation)));
    }
    for (const char* name : {"attention0", "attention1"})
        attentions_.push_back(register_module(name, std::make_shared<Attention>()));
}

ObjectTrunk::Affinity ObjectTrunk::computeAffinity(const Tensor& appearanceFeatures) {
    const Tensor cells = flattenCells(appearanceFeatures).to(torch::kFloat);
    const Tensor insideImage = cells.narrow(2, 0, 1).ne(0).to(torch::kFloat);
    const Tensor centered = (cells - cells.sum(1, true) / (insideImage.sum(1, true) + 1e-3)).mul_(insideImage);
    const Tensor unitVectors = centered.div_(centered.norm(2, 2, true) + 1e-3);
    const Tensor cosine = multiplyMatrices(unitVectors, unitVectors.transpose(1, 2)).to(torch::kFloat);
    const Tensor maskedCosine = cosine + (insideImage.transpose(1, 2) - 1) * 2;
    return {cosine, softmaxRows(maskedCosine, 8), softmaxRows(maskedCosine, 3)};
}

ObjectTrunk::Output ObjectTrunk::forward(const Tensor& input, const Affinity& affinity, const Tensor& hints) const {
    const Tensor cellHints = flattenCells(hints);
    const auto getChannel = [&cellHints](int index) { return cellHints.narrow(2, index, 1); };
    const Tensor insideImage = getChannel(hint::insideImage);
    const Tensor box = (getChannel(hint::userBox) + getChannel(hint::proposedBox)) * insideImage;
    const Tensor regions =
        torch::cat({box, insideImage - box, getChannel(hint::includeClick) * 4, getChannel(hint::excludeClick) * 4,
                    getChannel(hint::previousMask).relu(), (-getChannel(hint::previousMask)).relu()},
                   2);

    Tensor maps =
        input + unflattenCells(positionEmbedding_.view({1, side * side, width})) +
        hintProjection_->forward(unflattenCells(torch::cat({cellHints * 2, propagateRegions(affinity, regions)}, 2)));
    maps = residuals_[1]->forward(attentions_[0]->forward(residuals_[0]->forward(maps), affinity.cosine));

    const Tensor auxiliaryLogits = auxiliaryHead_->forward(maps);
    const Tensor objectMask = flattenCells(auxiliaryLogits).sigmoid() * insideImage;
    maps = maps + auxiliaryProjection_->forward(unflattenCells(
                      propagateRegions(affinity, torch::cat({objectMask, insideImage - objectMask}, 2))));
    maps = residuals_[3]->forward(attentions_[1]->forward(residuals_[2]->forward(maps), affinity.cosine));
    return {normalizeChannels(maps), auxiliaryLogits, outputHead_->forward(maps)};
}

}  // namespace dn
