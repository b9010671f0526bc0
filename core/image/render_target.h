#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "core/domain/geometry.h"

namespace dn {

/// The screen region being drawn, and the transform between screen and image coordinates.
struct RenderTarget {
    std::uint32_t* pixels = nullptr;  ///< The whole screen buffer, as 0xffRRGGBB.
    int stride = 0;                   ///< Row stride in pixels.
    Box area;                         ///< The region to draw; other pixels are not modified.
    double scale = 1;                 ///< Screen pixels per image pixel.
    double left = 0;                  ///< Image x coordinate at the left edge of the screen.
    double top = 0;

    std::uint32_t* row(int y) const { return pixels + std::ptrdiff_t{y} * stride; }

    /// Return the image coordinate at the center of a screen column or row.
    double toImageX(int x) const { return left + (x + 0.5) / scale; }
    double toImageY(int y) const { return top + (y + 0.5) / scale; }

    /// Returns the pixels of `area` whose centers lie in `box`, which is in image coordinates.
    Box mapToScreenArea(const Box& box) const;
};

/// Calls `draw` for each band of rows in `area`, on several threads if the area is large. `draw` must not throw.
void drawInBands(const Box& area, const std::function<void(const Box& band)>& draw);

}  // namespace dn
