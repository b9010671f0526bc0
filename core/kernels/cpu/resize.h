#pragma once

#include <span>

#include "core/kernels/cpu/operands.h"

namespace dn::cpu {

/// Writes the sum of `addends` (at least one) and `coarse`, which is resized bilinearly to `shape` with half-pixel
/// centers.
void sumWithResized(std::span<const float* const> addends, const MapShape& shape, const float* coarse,
                    const MapShape& coarseShape, bool relu, float* out);

}  // namespace dn::cpu
