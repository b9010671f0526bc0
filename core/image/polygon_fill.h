#pragma once

#include <span>

#include "core/domain/point_f.h"
#include "core/image/region.h"

namespace dn {

/// Converts pixels to units of 1/5 pixel, the precision of rasterizePolygon. Throws Error for NaN or a magnitude above
/// 1e7.
std::int32_t toSubpixel(double pixels);

/// Returns the normalized pixels whose centers lie inside the polygon, by the even-odd rule. It rounds exactly as
/// pycocotools does, so that a polygon has the same pixels in the editor and in an export.
Region rasterizePolygon(std::span<const PointF> vertices, Size imageSize);

}  // namespace dn
