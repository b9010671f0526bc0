#include "core/domain/tiling.h"

#include <cmath>

namespace dn {
namespace {

/// Trade-off: attention makes larger tiles more expensive per pixel, and the overlap makes smaller ones more expensive.
constexpr int maxTileSide = 504;
/// A tile whose side is a multiple of this needs no resampling at `zoom` = 1.
constexpr int tileSideMultiple = 28;

/// Appends the offsets of all tiles but the first along one axis to `starts`, and returns the tile length.
int computeTileLayout(int length, const WorkingScale& scale, std::vector<int>& starts) {
    const double scaledLength = length * scale.zoom;
    if (scaledLength <= maxTileSide + scale.overlap) return length;
    const int count = static_cast<int>(std::ceil((scaledLength - scale.overlap) / (maxTileSide - scale.overlap)));
    const double multipleCount = std::ceil((scaledLength + (count - 1) * scale.overlap) / count / tileSideMultiple);
    const int side = std::min(length, static_cast<int>(std::lround(multipleCount * tileSideMultiple / scale.zoom)));
    for (int tileIndex = 1; tileIndex < count; ++tileIndex)
        starts.push_back(static_cast<int>(std::int64_t{length - side} * tileIndex / (count - 1)));
    return side;
}

int findNearestTile(const std::vector<int>& starts, int side, int position) {
    const auto nearest =
        std::ranges::min_element(starts, {}, [&](int start) { return std::abs(2 * (position - start) + 1 - side); });
    return static_cast<int>(nearest - starts.begin());
}

}  // namespace

Tiling::Tiling(Size imageSize, const WorkingScale& scale) : imageSize_(imageSize), tileSize_(imageSize) {
    if (static_cast<double>(imageSize.area()) * scale.zoom * scale.zoom <= maxWindowPixels) return;
    tileSize_ = {computeTileLayout(imageSize.width, scale, columnStarts_),
                 computeTileLayout(imageSize.height, scale, rowStarts_)};
}

Box Tiling::getWindow(int tileIndex) const {
    return Box::fromSize(tileSize_).translated(columnStarts_[tileIndex % columnStarts_.size()],
                                               rowStarts_[tileIndex / columnStarts_.size()]);
}

int Tiling::findTileIndex(Point point) const {
    return findNearestTile(rowStarts_, tileSize_.height, point.y) * static_cast<int>(columnStarts_.size()) +
           findNearestTile(columnStarts_, tileSize_.width, point.x);
}

}  // namespace dn
