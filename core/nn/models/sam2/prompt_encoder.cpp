#include "core/nn/models/sam2/prompt_encoder.h"

#include <numbers>

#include "core/nn/models/sam2/image_encoder.h"
#include "core/nn/models/sam2/token_order.h"

namespace dn::sam2 {

PromptEncoder::PromptEncoder(const WeightReader& reader)
    : frequencies_(reader.readTensor("shared_embedding.positional_embedding", {2, tokenWidth / 2})),
      roleEmbeddings_(reader.readTensor("point_embed.weight", {4, tokenWidth})),
      paddingToken_(reader.readTensor("not_a_point_embed.weight", {1, tokenWidth})),
      noMaskEmbedding_(reader.readTensor("no_mask_embed.weight", {1, tokenWidth})),
      maskConvolution1_(reader.pack(reader.readConvolution("mask_embed.conv1", 1, 4, 2))),
      maskNorm1_(reader.readLayerNorm("mask_embed.layer_norm1", 4, 1e-6)),
      maskConvolution2_(reader.pack(reader.readConvolution("mask_embed.conv2", 4, 16, 2))),
      maskNorm2_(reader.readLayerNorm("mask_embed.layer_norm2", 16, 1e-6)),
      maskProjection_(reader.pack(reader.readConvolution("mask_embed.conv3", 16, tokenWidth))) {}

Tensor PromptEncoder::encodePositions(const Tensor& positions) const {
    const Tensor angles = (2 * positions.to(frequencies_.device()) - 1).mm(frequencies_) * (2 * std::numbers::pi);
    return torch::cat({angles.sin(), angles.cos()}, 1);
}

Tensor PromptEncoder::embedPoints(std::span<const PromptPoint> points) const {
    std::vector<float> coordinates;
    std::vector<std::int64_t> roles;
    for (const auto& [position, role] : points) {
        coordinates.insert(coordinates.end(), {static_cast<float>(position.x), static_cast<float>(position.y)});
        roles.push_back(std::to_underlying(role));
    }
    const Tensor roleTokens = roleEmbeddings_.index_select(0, torch::tensor(roles).to(roleEmbeddings_.device()));
    return torch::cat({encodePositions(torch::tensor(coordinates).view({-1, 2})) + roleTokens, paddingToken_});
}

Tensor PromptEncoder::embedMask(const Tensor& logits) const {
    if (!logits.defined()) return noMaskEmbedding_;
    const Tensor stride8 = torch::gelu(maskNorm1_(maskConvolution1_(logits.reshape({-1, 4}))));
    return maskProjection_(torch::gelu(maskNorm2_(maskConvolution2_(stride8.view({-1, 16})))));
}

Tensor PromptEncoder::embedImagePositions(int inputSide) const {
    constexpr int stride = 16;
    const Tensor centers = (torch::arange(inputSide / stride) + 0.5) * stride / inputSide;
    const Tensor positions = torch::stack(torch::meshgrid({centers, centers}, "xy"), 2).view({-1, 2});
    return encodePositions(toZOrder(positions, inputSide, stride));
}

}  // namespace dn::sam2
