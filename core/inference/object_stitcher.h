#pragma once

#include <vector>

#include "core/domain/tiling.h"
#include "core/inference/object_seeds.h"

namespace dn {

/// Merges the objects that tiles detect independently. An object that fits in a tile is taken from its owner tile. The
/// parts of a larger one are linked where two tiles agree on its shape in their overlap, which touching objects do not.
class ObjectStitcher {
public:
    ObjectStitcher(Size imageSize, const WorkingScale& scale);

    /// Adds the objects of one tile. One with an empty mask fills its box, and may overlap others of that tile.
    void add(const Box& window, std::vector<ObjectSeed> objects);

    /// Returns the whole objects in their order of addition, then the parts of the others, sorted by group.
    std::vector<ObjectSeed> finish() &&;

private:
    struct Part {
        ObjectSeed seed;
        int tileIndex = 0;
        bool isTruncated = false;
        bool isDuplicate = false;  ///< Another tile contains the whole object.
    };

    struct Link {
        double strength = 0;
        int first = 0;
        int second = 0;
    };

    /// Returns the links between truncated parts, and marks the duplicates.
    std::vector<Link> matchParts();
    void matchTiles(int tileIndex, int otherTileIndex, std::vector<Link>& links);
    std::vector<std::vector<int>> groupParts(std::vector<Link> links) const;
    bool isOwned(const Part& part) const { return tiling_.isOwnerTile(windows_[part.tileIndex], part.seed.box); }

    Tiling tiling_;
    int edgeMargin_;
    std::vector<Box> windows_;
    std::vector<int> tileStarts_{0};  ///< The index of each tile's first part, and finally the part count.
    std::vector<Part> parts_;
};

/// Whether `box` is within `margin` of an edge of `window` that is not an edge of the image.
bool isTruncatedByWindow(const Box& box, const Box& window, Size imageSize, int margin = 0);

}  // namespace dn
