#include "core/nn/models/fast/heads.h"

#include "core/nn/ops/operations.h"

namespace dn {
namespace {

constexpr int halfScaleChannels = 16;
constexpr int quarterScaleChannels = 32;
constexpr int boxHeadWidth = 64;
constexpr int proposalWidth = 64;
constexpr int proposalOutputs = 5;

ConvSpec makePointwiseSpec(int inChannels, int outChannels, double gain) {
    return {.inChannels = inChannels, .outChannels = outChannels, .kernelSize = 1, .relu = false, .gain = gain};
}

}  // namespace

Neck::Neck(int tokenWidth)
    : tokenProjection_(addDense("fromTokens", tokenWidth, width)),
      contextBlock_(register_module("context", std::make_shared<ResidualBlock>(width, 1))) {}

Tensor Neck::forward(const Tensor& tokens) const {
    return normalizeChannels(contextBlock_->forward(toChannelsFirst(tokenProjection_->forward(tokens))));
}

ImageHead::ImageHead(int classCount)
    : halfScaleConv_(addConv(
          "half",
          {.inChannels = 3, .outChannels = halfScaleChannels, .kernelSize = 4, .padding = 1, .stride = stride})),
      quarterScaleConv_(addConv("quarter", {.inChannels = halfScaleChannels,
                                            .outChannels = quarterScaleChannels,
                                            .kernelSize = 4,
                                            .padding = 1,
                                            .stride = 2})),
      semanticProjection_(addConv("fromMeaning", makePointwiseSpec(Neck::width, quarterScaleChannels, 1))),
      mergeConv_(addConv(
          "merge",
          {.inChannels = quarterScaleChannels, .outChannels = quarterScaleChannels, .dilation = 2, .gain = 0.7})),
      reduceConv_(
          addConv("narrow", {.inChannels = quarterScaleChannels, .outChannels = halfScaleChannels, .relu = false})),
      refineConv_(addConv("refine", {.inChannels = halfScaleChannels, .outChannels = halfScaleChannels, .gain = 0.7})),
      coarseClassifier_(addConv("coarse_classes", makePointwiseSpec(Neck::width, classCount, 0.1))),
      fineClassifier_(addConv("fine_classes", makePointwiseSpec(halfScaleChannels, classCount, 0.1))) {}

Tensor ImageHead::forward(const Tensor& semanticFeatures, const Tensor& input) const {
    const Tensor halfScale = halfScaleConv_->forward(input);
    Tensor quarterScale = quarterScaleConv_->forward(halfScale);
    quarterScale = addResizedMaps({quarterScale}, semanticProjection_->forward(semanticFeatures));
    quarterScale = quarterScale + mergeConv_->forward(quarterScale);
    const Tensor fine = refineConv_->forward(addResizedMaps({halfScale}, reduceConv_->forward(quarterScale)));
    return addResizedMaps({fineClassifier_->forward(fine)}, coarseClassifier_->forward(semanticFeatures));
}

BoxHead::BoxHead(int classCount)
    : semanticProjection_(addConv("fromMeaning", makePointwiseSpec(Neck::width, boxHeadWidth, 1))),
      decoderProjection_(addConv("fromDecoder", makePointwiseSpec(ObjectDecoder::widths[1], boxHeadWidth, 0.1))),
      objectProjection_(addDense("fromObject", Neck::width, boxHeadWidth, 0.5)),
      pixelClassifier_(addConv("place_classes", makePointwiseSpec(boxHeadWidth, classCount, 0.1))),
      objectClassifier_(addDense("object_classes", Neck::width, classCount, 0.1)) {}

Tensor BoxHead::forward(const Tensor& semanticFeatures, const ObjectDecoder::Output& decoded) const {
    // Detach so that class gradients do not reach the decoder, which also segments prompts.
    const Tensor mask = torch::avg_pool2d(decoded.logits.back().detach().sigmoid(), 2);
    const Tensor poolingWeights = torch::avg_pool2d(mask, 2).flatten(2);
    const Tensor objectFeatures = multiplyMatrices(poolingWeights / (poolingWeights.sum(2, true) + 1),
                                                   toChannelsLast(semanticFeatures).flatten(1, 2))
                                      .squeeze(1);
    const auto broadcastOverMask = [&mask](const Tensor& values) {
        return toChannelsFirst(toChannelsLast(mask) * values.unsqueeze(1).unsqueeze(1));
    };
    const Tensor pixelFeatures = addResizedMaps({decoderProjection_->forward(decoded.halfSizeMaps.detach()),
                                                 broadcastOverMask(objectProjection_->forward(objectFeatures))},
                                                semanticProjection_->forward(semanticFeatures), true);
    return pixelClassifier_->forward(pixelFeatures) + broadcastOverMask(objectClassifier_->forward(objectFeatures));
}

ProposalHead::ProposalHead(int tokenWidth)
    : tokenProjection_(addDense("fromTokens", tokenWidth, proposalWidth)),
      output_(addConv("output",
                      {.inChannels = proposalWidth, .outChannels = 4 * proposalOutputs, .relu = false, .gain = 0.1})) {
    for (const int dilation : {1, 2, 4, 8, 3, 1}) {
        contextBlocks_.push_back(register_module("context" + std::to_string(contextBlocks_.size()),
                                                 std::make_shared<ResidualBlock>(proposalWidth, dilation)));
    }
}

Tensor ProposalHead::forward(const Tensor& tokens) const {
    Tensor maps = toChannelsFirst(tokenProjection_->forward(tokens));
    for (const auto& block : contextBlocks_) maps = block->forward(maps);
    // Bias the initial output toward low objectness and medium-sized boxes.
    const Tensor prior = torch::tensor({-2.0F, 2.0F, 2.0F, 2.0F, 2.0F}).view({1, -1, 1, 1}).to(maps.device());
    return torch::pixel_shuffle(output_->forward(normalizeChannels(maps)), 2) + prior;
}

}  // namespace dn
