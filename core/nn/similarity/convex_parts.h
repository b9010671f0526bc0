#pragma once

#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// Splits `object` at even the shallowest valleys of `heights`, which covers the tile, but keeps parts together whose
/// union is convex. This separates convex objects that touch along much of their outline.
std::vector<CroppedMask> splitIntoConvexParts(const CroppedMask& object, const FloatMap& heights, int minPartArea);

}  // namespace dn
