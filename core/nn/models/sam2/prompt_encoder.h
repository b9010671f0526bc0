#pragma once

#include <span>

#include "core/domain/point_f.h"
#include "core/nn/models/sam2/weight_reader.h"

namespace dn::sam2 {

/// The values are the rows of the model's point embedding.
enum class PointRole : std::uint8_t { exclude, include, boxTopLeft, boxBottomRight };

struct PromptPoint {
    PointF position;  ///< As fractions of the input's width and height.
    PointRole role = PointRole::include;
};

/// Embeds points and masks for the MaskDecoder.
class PromptEncoder {
public:
    explicit PromptEncoder(const WeightReader& reader);

    /// Returns one token for each point, and a padding token.
    Tensor embedPoints(std::span<const PromptPoint> points) const;

    /// Returns the addend for the image tokens, from stride-4 `logits` in Z-order, which may be undefined.
    Tensor embedMask(const Tensor& logits) const;

    /// Returns the positional encoding of the image tokens.
    Tensor embedImagePositions(int inputSide) const;

private:
    Tensor encodePositions(const Tensor& positions) const;

    Tensor frequencies_;
    Tensor roleEmbeddings_;
    Tensor paddingToken_;
    Tensor noMaskEmbedding_;
    FusedLinear maskConvolution1_;
    LayerNorm maskNorm1_;
    FusedLinear maskConvolution2_;
    LayerNorm maskNorm2_;
    FusedLinear maskProjection_;
};

}  // namespace dn::sam2
