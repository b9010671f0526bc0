#pragma once

#include "core/project/editing/region.h"

namespace dn {

/// Splits `object` along `path` and returns the parts, largest first, or an empty list if there are fewer than two.
/// Pixels under the path, slivers and detached fragments are assigned to the nearest part, so none is lost.
std::vector<Region> splitAlongPath(const Region& object, std::span<const PointF> path, Size imageSize);

}  // namespace dn
