#include "core/nn/models/sam2/mask_decoder.h"

#include <format>
#include <ranges>

namespace dn::sam2 {
namespace {

// Row 0 of the output tokens is the object score, which only tracking uses.
constexpr int iouTokenIndex = 1;
constexpr int firstMaskTokenIndex = 2;

}  // namespace

MaskDecoder::Perceptron::Perceptron(const WeightReader& reader, int outFeatures)
    : input(reader.pack(reader.readLinear("proj_in", tokenWidth, tokenWidth), FusedLinear::Activation::relu)),
      hidden(reader.pack(reader.readLinear("layers.0", tokenWidth, tokenWidth), FusedLinear::Activation::relu)),
      output(reader.pack(reader.readLinear("proj_out", tokenWidth, outFeatures))) {}

MaskDecoder::MaskDecoder(const WeightReader& reader)
    : promptEncoder_(reader.selectModule("prompt_encoder")),
      outputTokens_(torch::cat({reader.readTensor("mask_decoder.obj_score_token.weight", {1, tokenWidth}),
                                reader.readTensor("mask_decoder.iou_token.weight", {1, tokenWidth}),
                                reader.readTensor("mask_decoder.mask_tokens.weight", {maskCount, tokenWidth})})),
      transformer_(reader.selectModule("mask_decoder.transformer")),
      deconvolution1_(reader.pack(reader.readDeconvolution("mask_decoder.upscale_conv1", tokenWidth, stride8Width))),
      deconvolutionNorm_(reader.readLayerNorm("mask_decoder.upscale_layer_norm", stride8Width, 1e-6)),
      deconvolution2_(reader.pack(reader.readDeconvolution("mask_decoder.upscale_conv2", stride8Width, stride4Width),
                                  FusedLinear::Activation::gelu)),
      iouHead_(reader.selectModule("mask_decoder.iou_prediction_head"), maskCount) {
    for (int index = 0; index < maskCount; ++index) {
        maskHeads_.emplace_back(reader.selectModule(std::format("mask_decoder.output_hypernetworks_mlps.{}", index)),
                                stride4Width);
    }
}

DecodedMasks MaskDecoder::decode(const ImageEmbedding& embedding, const Tensor& imagePositions,
                                 std::span<const PromptPoint> points, const Tensor& previousLogits) const {
    const TokenPair tokens = transformer_.forward({torch::cat({outputTokens_, promptEncoder_.embedPoints(points)}),
                                                   embedding.stride16 + promptEncoder_.embedMask(previousLogits)},
                                                  imagePositions);
    const Tensor stride8 = deconvolution1_(tokens.image, embedding.stride8).view({-1, stride8Width});
    const Tensor stride4 =
        deconvolution2_(torch::gelu(deconvolutionNorm_(stride8)), embedding.stride4).view({-1, stride4Width});

    std::vector<Tensor> maskFilters;
    for (const auto& [index, head] : std::views::enumerate(maskHeads_))
        maskFilters.push_back(head(tokens.prompt.narrow(0, firstMaskTokenIndex + index, 1)));
    return {multiplyMatrices(stride4, torch::cat(maskFilters).t()),
            iouHead_(tokens.prompt.narrow(0, iouTokenIndex, 1)).sigmoid().flatten()};
}

}  // namespace dn::sam2
