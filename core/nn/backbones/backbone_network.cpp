#include "core/nn/backbones/backbone_network.h"

#include <torch/utils.h>

namespace dn {

BackboneNetwork::BackboneNetwork(const ModelMetadata& metadata, const Capabilities& capabilities,
                                 const Runtime& runtime, const std::shared_ptr<const Backbone>& backbone)
    : Network(metadata, capabilities, runtime, backbone),
      tokenMean_(register_buffer("tokenMean", torch::zeros(backbone->channelCount()))),
      tokenScale_(register_buffer("tokenScale", torch::ones(backbone->channelCount()))) {}

void BackboneNetwork::calibrate(std::span<const View> views) {
    const torch::NoGradGuard noGradients;
    std::vector<Tensor> rows;
    for (const View& view : views) rows.push_back(view.tokens.flatten(0, 1));
    const Tensor allTokens = torch::cat(rows).to(torch::kFloat);
    tokenMean_.copy_(allTokens.mean(0));
    tokenScale_.copy_(1 / (allTokens.std(0, false) + 0.01));
}

Tensor BackboneNetwork::standardizeTokens(const Tensor& tokens) const {
    return tokens.to(runtime().device, torch::kFloat, false, true, torch::MemoryFormat::Contiguous)
        .sub_(tokenMean_)
        .mul_(tokenScale_);
}

}  // namespace dn
