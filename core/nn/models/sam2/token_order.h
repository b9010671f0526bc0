#pragma once

#include "core/nn/runtime.h"

// SAM's feature maps are stored as [tokens, channels] in Z-order: cells of 32×32 input pixels in row-major order, each
// divided recursively into 2×2 children. So pooling, upsampling, 2×2 convolutions and the early attention windows all
// act on consecutive rows, and need no copy.
namespace dn::sam2 {

/// In input pixels.
inline constexpr int cellSide = 32;

/// Returns [side, side] row indices, one for each position of the map with `stride` over an input of `inputSide`.
Tensor makeTokenIndexGrid(int inputSide, int stride);

/// Reorders the rows of a map with `stride` from row-major order to Z-order, and back.
Tensor toZOrder(const Tensor& rows, int inputSide, int stride);
Tensor toRowMajorOrder(const Tensor& tokens, int inputSide, int stride);

}  // namespace dn::sam2
