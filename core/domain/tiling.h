#pragma once

#include <vector>

#include "core/domain/geometry.h"

namespace dn {

/// Maximum area of one model input, in model pixels.
inline constexpr std::int64_t maxWindowPixels = 400'000;

/// Area in pixels that a model with `zoom` = 0 resizes an image to, unless its metadata overrides it.
inline constexpr int defaultWorkingPixels = 190'000;

/// The scale at which a model processes images; training derives it from the labels. Lengths are in model pixels.
struct WorkingScale {
    double zoom = 0;          ///< Model pixels per image pixel; 0 resizes the whole image to fit one window.
    int overlap = 56;         ///< Overlap of adjacent tiles; large enough to contain most objects.
    int minObjectArea = 200;  ///< A smaller connected component that belongs to no box is not counted as an object.
    bool operator==(const WorkingScale&) const = default;
};

/// Overlapping windows of equal size that cover an image, indexed in row-major order. A small image has one window.
class Tiling {
public:
    Tiling(Size imageSize, const WorkingScale& scale);

    Size imageSize() const { return imageSize_; }
    int count() const { return static_cast<int>(columnStarts_.size() * rowStarts_.size()); }
    Box getWindow(int tileIndex) const;

    /// Returns the index of the tile whose center is nearest to `point`.
    int findTileIndex(Point point) const;

    /// An object in an overlap is detected in several tiles; it belongs to the tile whose center is nearest to its own.
    bool isOwnerTile(const Box& tileWindow, const Box& objectBox) const {
        return getWindow(findTileIndex(objectBox.center())) == tileWindow;
    }

private:
    Size imageSize_;
    Size tileSize_;
    std::vector<int> columnStarts_{0};
    std::vector<int> rowStarts_{0};
};

}  // namespace dn
