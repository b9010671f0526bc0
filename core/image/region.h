#pragma once

#include <algorithm>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// Pixels x0 to x1 of one row; x1 is exclusive.
struct Span {
    int y = 0;
    int x0 = 0;
    int x1 = 0;
    bool operator==(const Span&) const = default;
};

/// A run-length encoded set of pixels inside an image. Its size scales with the perimeter, not the area. A normalized
/// region is sorted by row and column, and its spans neither overlap nor touch, so equal sets compare equal.
using Region = std::vector<Span>;

Box computeBounds(const Region& region);
std::int64_t computeArea(const Region& region);

Region normalizeRegion(Region region);

/// Appends `span`, which must not start before the last one, and keeps `region` normalized.
inline void appendSpan(Region& region, Span span) {
    if (region.empty() || region.back().y != span.y || region.back().x1 < span.x0) region.push_back(span);
    region.back().x1 = std::max(region.back().x1, span.x1);
}

Region boxToRegion(const Box& box);
Region maskToRegion(const CroppedMask& mask, Size imageSize);

/// Returns a mask of `box` that is 255 inside `region`.
CroppedMask regionToMask(const Region& region, const Box& box);

/// Moves `region` by `offset`, and clips it to the image.
Region translateRegion(const Region& region, Point offset, Size imageSize);

// These take and return normalized regions. Intersection takes time in proportion to the shorter operand, and
// subtraction to `region`, times the logarithm of the other's length.

Region uniteRegions(const Region& a, const Region& b);
Region intersectRegions(const Region& a, const Region& b);
Region subtractRegion(const Region& region, const Region& subtrahend);
bool containsPixel(const Region& region, Point pixel);

}  // namespace dn
