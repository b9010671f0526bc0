#include "core/nn/models/fast/object_decoder.h"

#include <format>

#include "core/nn/hints.h"
#include "core/nn/layers/thread_generator.h"
#include "core/nn/models/fast/crop_features.h"
#include "core/nn/ops/operations.h"

namespace dn {
namespace {

/// Positive where a pixel's features are closer to the object's mean than to the background's mean.
Tensor computeObjectContrast(const Tensor& maps, const Tensor& objectMask, const Tensor& insideImage) {
    const Tensor features = toChannelsLast(maps).flatten(1, 2);
    const Tensor regions =
        torch::cat({objectMask * insideImage, (1 - objectMask) * insideImage}, 1).flatten(2).detach();
    const auto means = multiplyMatrices(regions / (regions.sum(2, true) + 1), features).split(1, 1);
    const Tensor direction = (means[0] - means[1]).transpose(1, 2);
    const Tensor projection = multiplyMatrices(features, direction) - ((means[0] + means[1]) / 2).bmm(direction);
    return (projection / (direction.square().sum(1, true) + 0.1)).tanh().view(objectMask.sizes());
}

}  // namespace

ObjectDecoder::ObjectDecoder(int tokenWidth)
    : tokenProjection_(addDense("fromTokens", tokenWidth, ObjectTrunk::width + widths.back(), 0.5)),
      stemProjection_(addConv(
          "fromStem", {.inChannels = widths.back(), .outChannels = ObjectTrunk::width, .relu = false, .gain = 0.3})),
      trunk_(register_module("trunk", std::make_shared<ObjectTrunk>())) {
    for (int index = 0; index < std::ssize(levels_); ++index) {
        const int width = widths.at(index);
        const int finerWidth = index == 0 ? 3 : widths.at(index - 1);
        const int coarserWidth = index + 1 == std::ssize(widths) ? ObjectTrunk::width : widths.at(index + 1);
        const auto makeName = [index](const char* prefix) { return std::format("{}{}", prefix, index + 1); };
        Level& level = levels_.at(index);
        level.stem.push_back(
            addConv(makeName("conv") + "_1", {.inChannels = finerWidth, .outChannels = width, .gain = 0.8}));
        if (index == 1)
            level.stem.push_back(
                addConv(makeName("conv") + "_2", {.inChannels = width, .outChannels = width, .gain = 0.8}));
        level.unpoolProjection =
            addConv(makeName("toUnpool"),
                    {.inChannels = coarserWidth, .outChannels = width, .kernelSize = 1, .relu = false, .gain = 0.5});
        level.upsampleProjection =
            addConv(makeName("toUpsample"),
                    {.inChannels = coarserWidth, .outChannels = width, .kernelSize = 1, .relu = false, .gain = 0.7});
        level.guideProjection =
            addConv(makeName("fromGuides"),
                    {.inChannels = hint::channelCount + 2, .outChannels = width, .kernelSize = 1, .relu = false});
        for (int layer = 1; layer <= (index == 0 ? 1 : 2); ++layer) {
            level.deconvolutions.push_back(
                addConv(std::format("{}_{}", makeName("deconv"), layer),
                        {.inChannels = width, .outChannels = width, .transposed = true, .gain = 0.8}));
        }
        level.logitCorrection =
            addConv(makeName("correction"),
                    {.inChannels = width, .outChannels = 1, .kernelSize = 1, .relu = false, .gain = 0.1});
    }
}

ObjectDecoder::EncodedCrops ObjectDecoder::encodeCrops(std::span<const Crop> crops, const Tensor& input) const {
    EncodedCrops encoded;
    Tensor maps = input;
    for (std::size_t index = 0; index < levels_.size(); ++index) {
        for (const auto& layer : levels_.at(index).stem) maps = layer->forward(maps);
        const PoolResult pooled = pool(maps);
        encoded.skipFeatures.at(index) = maps;
        encoded.switches.at(index) = pooled.switches;
        maps = pooled.values;
    }

    Tensor coarse = cropFeatures(crops, &Features::shapeFeatures, ObjectTrunk::side, 0, ObjectTrunk::width);
    Tensor fine =
        cropFeatures(crops, &Features::shapeFeatures, 2 * ObjectTrunk::side, ObjectTrunk::width, widths.back());
    if (is_training()) {
        // Drop the learned features of some crops so that the decoder generalizes to unseen objects.
        const Tensor keepMask = torch::rand({input.size(0), 1, 1, 1}, getThreadGenerator(), input.options()).gt(0.15);
        coarse = coarse * keepMask;
        fine = fine * keepMask;
    }
    encoded.skipFeatures.back() = encoded.skipFeatures.back() + fine;
    encoded.trunkInput = coarse + stemProjection_->forward(maps);
    encoded.affinity =
        ObjectTrunk::computeAffinity(cropFeatures(crops, &Features::appearanceFeatures, ObjectTrunk::side));
    return encoded;
}

ObjectDecoder::Output ObjectDecoder::decode(const EncodedCrops& encoded, const Tensor& hints,
                                            ActivationTrace* trace) const {
    std::vector<Tensor> hintPyramid{toChannelsFirst(hints.to(encoded.trunkInput.device()))};
    while (hintPyramid.size() <= levels_.size()) hintPyramid.push_back(torch::avg_pool2d(hintPyramid.back(), 2));

    auto [maps, auxiliaryLogits, logits] = trunk_->forward(encoded.trunkInput, encoded.affinity, hintPyramid.back());
    recordActivation(trace, "trunk", maps);
    Output output{{auxiliaryLogits, logits}};
    for (auto index = std::ssize(levels_) - 1; index >= 0; --index) {
        const Level& level = levels_.at(index);
        const Tensor& skipFeatures = encoded.skipFeatures.at(index);
        const auto side = skipFeatures.size(2);
        logits = resizeFeatureMaps(logits.to(torch::kFloat).contiguous(), side, side);
        const Tensor objectMask = logits.sigmoid();
        const Tensor contrast =
            computeObjectContrast(skipFeatures, objectMask, hintPyramid[index].narrow(1, hint::insideImage, 1));
        const Tensor guides = toChannelsFirst(torch::cat(
            {toChannelsLast(hintPyramid[index]), toChannelsLast(objectMask * 2 - 1), toChannelsLast(contrast)}, 3));

        const Tensor unpooled = unpool(level.unpoolProjection->forward(maps), encoded.switches.at(index));
        recordActivation(trace, std::format("unpool{}", index + 1), unpooled);
        maps = addResizedMaps({unpooled, skipFeatures, level.guideProjection->forward(guides)},
                              level.upsampleProjection->forward(maps));
        for (int layer = 0; layer < std::ssize(level.deconvolutions); ++layer) {
            maps = level.deconvolutions[layer]->forward(maps);
            recordActivation(trace, std::format("deconv{}_{}", index + 1, layer + 1), maps);
        }
        logits = logits + level.logitCorrection->forward(maps);
        output.logits.push_back(logits);
        if (side == cropSide / 2) output.halfSizeMaps = maps;
    }
    return output;
}

}  // namespace dn
