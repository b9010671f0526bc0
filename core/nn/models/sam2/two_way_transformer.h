#pragma once

#include "core/nn/models/sam2/weight_reader.h"

namespace dn::sam2 {

// There are thousands of image tokens and about ten prompt tokens. So both cross-attentions apply the image side's
// projections to the prompt tokens instead, which gives the same result with about half the arithmetic.

/// The prompt tokens attend to the image tokens.
class PromptToImageAttention {
public:
    explicit PromptToImageAttention(const WeightReader& reader);
    Tensor operator()(const Tensor& promptQueries, const Tensor& imageKeys, const Tensor& imageValues) const;

private:
    FusedLinear query_;
    LinearWeights key_;
    LinearWeights value_;
    FusedLinear output_;
};

/// The image tokens attend to the prompt tokens.
class ImageToPromptAttention {
public:
    explicit ImageToPromptAttention(const WeightReader& reader);
    Tensor operator()(const Tensor& imageQueries, const Tensor& promptKeys, const Tensor& promptValues) const;

private:
    LinearWeights query_;
    FusedLinear key_;
    FusedLinear value_;
    LinearWeights output_;
};

struct TokenPair {
    Tensor prompt;
    Tensor image;
};

/// The mask decoder's transformer, which updates the prompt tokens and the image tokens from each other.
class TwoWayTransformer {
public:
    explicit TwoWayTransformer(const WeightReader& reader);
    TokenPair forward(const TokenPair& input, const Tensor& imagePositions) const;

private:
    struct Layer {
        FusedLinear selfQuery;
        FusedLinear selfKey;
        FusedLinear selfValue;
        FusedLinear selfOutput;
        PromptToImageAttention promptToImage;
        FusedLinear mlpUp;
        FusedLinear mlpDown;
        ImageToPromptAttention imageToPrompt;
        std::array<LayerNorm, 4> norms;
    };

    std::vector<Layer> layers_;
    PromptToImageAttention finalAttention_;
    LayerNorm finalNorm_;
};

}  // namespace dn::sam2
