#pragma once

#include <optional>

#include "core/nn/models/sam2/weight_reader.h"

namespace dn::sam2 {

struct HieraBlockSpec {
    int inWidth = 0;
    int outWidth = 0;    ///< If it differs from `inWidth`, the block also halves the resolution.
    int inStride = 0;    ///< Input pixels per token.
    int windowSide = 0;  ///< In input tokens; 0 for global attention.
};

/// One transformer block of Hiera (Ryali et al., 2023), on tokens in Z-order.
class HieraBlock {
public:
    HieraBlock(const WeightReader& reader, const HieraBlockSpec& spec);

    /// `tokens` is fp32, and may be overwritten. If each attention window is one cell, it may hold any whole number of
    /// cells; otherwise it holds the whole input of `inputSide` pixels.
    Tensor forward(Tensor tokens, int inputSide) const;

private:
    HieraBlock(const WeightReader& reader, const HieraBlockSpec& spec, const LayerNorm& attentionNorm,
               const LinearWeights& queryKeyValue);
    Tensor attend(const Tensor& queries, const Tensor& keysAndValues, int inputSide) const;

    HieraBlockSpec spec_;
    Runtime runtime_;
    FusedLinear queryKeyValue_;
    Tensor paddingKeyAndValue_;  ///< Those of the zero tokens with which windows are padded.
    std::optional<FusedLinear> shortcut_;
    FusedLinear attentionOutput_;
    FusedLinear mlpUp_;
    FusedLinear mlpDown_;
};

}  // namespace dn::sam2
