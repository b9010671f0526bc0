#pragma once

#include <span>

#include "core/domain/raster.h"

namespace dn {

/// Returns the mask's values in `box`, which is in image coordinates.
inline Mask extractMask(const CroppedMask& mask, const Box& box) {
    return mask.mask.cropped(box.translated(-mask.box.x0, -mask.box.y0));
}

inline bool containsPixel(const CroppedMask& mask, Point pixel) {
    return mask.box.contains(pixel) && mask.mask.at(pixel.x - mask.box.x0, pixel.y - mask.box.y0) != 0;
}

std::int64_t countPixels(const CroppedMask& mask);

/// Returns the bounding box of the pixels inside, in image coordinates.
Box computeTightBounds(const CroppedMask& mask);

/// Returns 0 if either mask is empty.
double computeIou(const CroppedMask& a, const CroppedMask& b);

/// Returns the 8-connected components of `mask` that contain one of `pixels`, as 255.
CroppedMask selectComponents(const CroppedMask& mask, std::span<const Point> pixels);

}  // namespace dn
