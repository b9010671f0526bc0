#pragma once

#include <span>

#include "core/domain/geometry.h"

namespace dn {

/// Returns the 1×1 box of the pixel at `point`.
inline Box makePixelBox(Point point) { return {point.x, point.y, point.x + 1, point.y + 1}; }

/// Returns the bounding box of `points`; empty if there are none.
inline Box computeBoundingBox(std::span<const Point> points) {
    Box box;
    for (const Point point : points) box = unite(box, makePixelBox(point));
    return box;
}

}  // namespace dn
