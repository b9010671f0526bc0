#include "core/nn/models/sam2/two_way_transformer.h"

#include <format>
#include <ranges>

#include "core/nn/models/sam2/image_encoder.h"

namespace dn::sam2 {
namespace {

constexpr int decoderHeadCount = 8;
constexpr int crossHeadWidth = 16;
constexpr int crossWidth = decoderHeadCount * crossHeadWidth;
constexpr double crossScale = 0.25;  ///< 1 / sqrt(crossHeadWidth)
constexpr int decoderMlpWidth = 2048;

/// [tokens, crossWidth] to [heads, tokens, crossHeadWidth].
Tensor splitHeads(const Tensor& tokens) { return tokens.view({-1, decoderHeadCount, crossHeadWidth}).transpose(0, 1); }

/// [crossWidth, columns] to [heads, crossHeadWidth, columns].
Tensor splitHeadRows(const Tensor& matrix) { return matrix.unflatten(0, {decoderHeadCount, crossHeadWidth}); }

}  // namespace

PromptToImageAttention::PromptToImageAttention(const WeightReader& reader)
    : query_(reader.pack(reader.readLinear("q_proj", tokenWidth, crossWidth))),
      key_(reader.readLinear("k_proj", tokenWidth, crossWidth)),
      value_(reader.readLinear("v_proj", tokenWidth, crossWidth)),
      output_(reader.pack(reader.readLinear("o_proj", crossWidth, tokenWidth))) {}

Tensor PromptToImageAttention::operator()(const Tensor& promptQueries, const Tensor& imageKeys,
                                          const Tensor& imageValues) const {
    // The key's bias adds the same score to every image token, so the softmax cancels it.
    const Tensor queries = multiplyMatrices(splitHeads(query_(promptQueries)), splitHeadRows(key_.weight));
    const Tensor weights = softmaxRows(multiplyMatrices(imageKeys, queries.flatten(0, 1).t()).t(), crossScale);
    const Tensor means = multiplyMatrices(weights, imageValues).view({decoderHeadCount, -1, tokenWidth});
    const Tensor values = multiplyMatrices(means, splitHeadRows(value_.weight).mT());
    return output_(values.transpose(0, 1).flatten(1) + value_.bias);
}

ImageToPromptAttention::ImageToPromptAttention(const WeightReader& reader)
    : query_(reader.readLinear("q_proj", tokenWidth, crossWidth)),
      key_(reader.pack(reader.readLinear("k_proj", tokenWidth, crossWidth))),
      value_(reader.pack(reader.readLinear("v_proj", tokenWidth, crossWidth))),
      output_(reader.readLinear("o_proj", crossWidth, tokenWidth)) {}

Tensor ImageToPromptAttention::operator()(const Tensor& imageQueries, const Tensor& promptKeys,
                                          const Tensor& promptValues) const {
    const Tensor keys = splitHeads(key_(promptKeys));
    const Tensor scoreBias = (keys * query_.bias.view({decoderHeadCount, 1, crossHeadWidth})).sum(2).flatten();
    const Tensor scores =
        applyLinear(imageQueries, multiplyMatrices(keys, splitHeadRows(query_.weight)).flatten(0, 1), scoreBias);
    const Tensor weights = softmaxRows(scores.unflatten(1, {decoderHeadCount, -1}), crossScale).flatten(1);
    const Tensor values = multiplyMatrices(splitHeads(value_(promptValues)), splitHeadRows(output_.weight.t()));
    return applyLinear(weights, values.flatten(0, 1).t(), output_.bias);
}

TwoWayTransformer::TwoWayTransformer(const WeightReader& reader)
    : finalAttention_(reader.selectModule("final_attn_token_to_image")),
      finalNorm_(reader.readLayerNorm("layer_norm_final_attn", tokenWidth)) {
    for (const int index : {0, 1}) {
        const WeightReader layer = reader.selectModule(std::format("layers.{}", index));
        const auto readProjection = [&](const std::string& name) {
            return layer.pack(layer.readLinear("self_attn." + name, tokenWidth, tokenWidth));
        };
        const auto readNorm = [&](int number) {
            return layer.readLayerNorm(std::format("layer_norm{}", number), tokenWidth);
        };
        layers_.push_back(
            {readProjection("q_proj"),
             readProjection("k_proj"),
             readProjection("v_proj"),
             readProjection("o_proj"),
             PromptToImageAttention(layer.selectModule("cross_attn_token_to_image")),
             layer.pack(layer.readLinear("mlp.proj_in", tokenWidth, decoderMlpWidth), FusedLinear::Activation::relu),
             layer.pack(layer.readLinear("mlp.proj_out", decoderMlpWidth, tokenWidth)),
             ImageToPromptAttention(layer.selectModule("cross_attn_image_to_token")),
             {readNorm(1), readNorm(2), readNorm(3), readNorm(4)}});
    }
}

TokenPair TwoWayTransformer::forward(const TokenPair& input, const Tensor& imagePositions) const {
    // The input prompt tokens are also their own positional encoding.
    const Tensor& promptPositions = input.prompt;
    auto [prompt, image] = input;
    for (const auto& [index, layer] : std::views::enumerate(layers_)) {
        const Tensor positioned = index == 0 ? prompt : prompt + promptPositions;
        const Tensor attended = layer.selfOutput(computeAttention(
            layer.selfQuery(positioned), layer.selfKey(positioned), layer.selfValue(prompt), decoderHeadCount));
        prompt = layer.norms[0](index == 0 ? attended : prompt + attended);

        const Tensor positionedImage = image + imagePositions;
        prompt = layer.norms[1](prompt + layer.promptToImage(prompt + promptPositions, positionedImage, image));
        prompt = layer.norms[2](prompt + layer.mlpDown(layer.mlpUp(prompt)));
        image = layer.norms[3](layer.imageToPrompt(positionedImage, prompt + promptPositions, prompt).add_(image));
    }
    return {finalNorm_(prompt + finalAttention_(prompt + promptPositions, image + imagePositions, image)), image};
}

}  // namespace dn::sam2
