#pragma once

#include <span>
#include <vector>

#include "core/domain/raster.h"
#include "core/nn/runtime.h"

// Operations on masks that lie inside a tile of `size` cells. A cell index is y × width + x.

namespace dn {

/// Sets the pixels of `mask` in `target`, which must contain its box.
void drawMask(Mask& target, const CroppedMask& mask);

Mask drawMasks(std::span<const CroppedMask> masks, Size size);

/// Returns each cell's distance from the nearest cell that is 0 in `mask`. The tile's edge is not a boundary.
FloatMap computeInsideDistances(const Mask& mask);

/// Returns each cell's distance from the nearest cell of `mask`.
FloatMap computeOutsideDistances(const Mask& mask);

/// Returns the object's depth over its box: 0 outside, and rising with the distance from its edge to a maximum of 1.
FloatMap computeObjectDepth(const CroppedMask& object, Size size);

/// Returns the depth of all `objects` over the tile.
FloatMap drawObjectDepths(std::span<const CroppedMask> objects, Size size);

/// Returns the indices of `count` cells of `mask`, evenly spread and possibly repeated; none if it is empty.
Tensor sampleCells(const CroppedMask& mask, Size size, std::int64_t count);

/// Concatenates sampleCells of each of `masks`.
Tensor sampleCells(std::span<const CroppedMask> masks, Size size, std::int64_t countPerMask);

}  // namespace dn
