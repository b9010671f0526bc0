#pragma once

#include "core/nn/models/sam2/image_encoder.h"
#include "core/nn/models/sam2/prompt_encoder.h"
#include "core/nn/models/sam2/two_way_transformer.h"

namespace dn::sam2 {

/// Mask 0 is trained for unambiguous prompts, and the others are the interpretations of a single click.
inline constexpr int maskCount = 4;

/// Input pixels per mask logit.
inline constexpr int maskStride = 4;

struct DecodedMasks {
    Tensor logits;        ///< [side², maskCount], in Z-order.
    Tensor predictedIou;  ///< [maskCount]
};

/// SAM 2.1's prompt encoder and mask decoder, in fp32.
class MaskDecoder {
public:
    explicit MaskDecoder(const WeightReader& reader);

    Tensor embedImagePositions(int inputSide) const { return promptEncoder_.embedImagePositions(inputSide); }

    /// `previousLogits` is one column of an earlier result, or undefined.
    DecodedMasks decode(const ImageEmbedding& embedding, const Tensor& imagePositions,
                        std::span<const PromptPoint> points, const Tensor& previousLogits) const;

private:
    struct Perceptron {
        Perceptron(const WeightReader& reader, int outFeatures);
        Tensor operator()(const Tensor& rows) const { return output(hidden(input(rows))); }

        FusedLinear input;
        FusedLinear hidden;
        FusedLinear output;
    };

    PromptEncoder promptEncoder_;
    Tensor outputTokens_;
    TwoWayTransformer transformer_;
    FusedLinear deconvolution1_;
    LayerNorm deconvolutionNorm_;
    FusedLinear deconvolution2_;
    std::vector<Perceptron> maskHeads_;
    Perceptron iouHead_;
};

}  // namespace dn::sam2
