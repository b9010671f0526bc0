#pragma once

#include "core/nn/models/sam2/hiera_block.h"

namespace dn::sam2 {

// The channel counts of the embedding's maps. The decoder's tokens are as wide as those of the coarsest.
inline constexpr int stride4Width = 32;
inline constexpr int stride8Width = 64;
inline constexpr int tokenWidth = 256;

/// The encoder's output, with each map in Z-order.
struct ImageEmbedding {
    int inputSide = 0;
    Tensor stride4;
    Tensor stride8;
    Tensor stride16;
};

/// SAM 2.1's Hiera-tiny trunk and its feature pyramid (Ravi et al., 2024).
class ImageEncoder {
public:
    explicit ImageEncoder(const WeightReader& reader);

    /// `pixels` is [side, side, 3] bytes, with `side` a multiple of 32. The model was trained at 1024.
    ImageEmbedding encode(const Tensor& pixels, const Task& task) const;

private:
    Tensor embedPatches(const Tensor& pixels) const;

    Runtime runtime_;
    FusedConv patchEmbedding_;
    Tensor globalPositions_;
    Tensor cellPositions_;
    std::vector<HieraBlock> blocks_;
    FusedLinear stride4Projection_;
    FusedLinear stride8Projection_;
    FusedLinear stride16Projection_;
    FusedLinear stride32Projection_;
    Tensor noMemoryEmbedding_;
};

}  // namespace dn::sam2
