#pragma once

#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// A segment that fails one of these tests when it meets a higher one is merged into it.
struct WatershedOptions {
    float minProminence = 0;  ///< Of its peak above the saddle between the two.
    float minPeak = 0;
    int minArea = 0;  ///< Of its pixels above that saddle.
};

/// Divides the 4-connected components of `mask` along the valleys of `heights`, which has the same size. Returns
/// disjoint masks with tight boxes that cover `mask`, in descending order of their peaks.
std::vector<CroppedMask> splitByWatershed(const FloatMap& heights, const Mask& mask, const WatershedOptions& options);

}  // namespace dn
