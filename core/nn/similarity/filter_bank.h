#pragma once

#include "core/domain/raster.h"
#include "core/nn/runtime.h"

namespace dn {

/// The first channels hold absolute values: two of brightness, two of color, and the log of the local contrast. The
/// others are divided by the local contrast, so they do not depend on the exposure.
inline constexpr int absoluteFilterCount = 5;
inline constexpr int filterCount = 35;

/// Returns rotation-invariant filter responses of about unit magnitude, as [height, width, filterCount] in fp16. The
/// filters' sizes range from one pixel to `objectSide`.
Tensor applyFilterBank(const Image& image, double objectSide);

/// Gaussian blur whose cost does not grow with `sigma`.
FloatMap blurMap(const FloatMap& map, double sigma);

}  // namespace dn
