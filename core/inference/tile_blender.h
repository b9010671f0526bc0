#pragma once

#include <map>
#include <set>

#include "core/domain/tiling.h"
#include "core/inference/pipeline.h"

namespace dn {

/// Merges the tiles' probabilities into one label map, cross-fading in the overlaps to avoid seams. Probabilities are
/// stored only for overlaps with a pending tile.
class TileBlender {
public:
    TileBlender(const Tiling& tiling, ClassTable classes);

    /// Adds `stage` of one tile's pipeline. Each tile must be added exactly once.
    void add(Pipeline& tilePipeline, Stage stage, const Task& task);

    /// Adds one tile of a multi-tile image. `probabilities` must cover `window` and have the same size for all tiles.
    void blend(const Box& window, const ScoreMap& probabilities);

    LabelMap finish() && { return std::move(labels_); }

private:
    /// A rectangle bounded by tile edges, so that the same set of tiles covers all of its pixels.
    struct Patch {
        ScoreMap sum;
        int tileCount = 0;
    };

    void addPatch(const Box& box, const Box& window, const ScoreMap& probabilities);

    ClassTable classes_;
    std::set<std::pair<int, int>> columnSpans_;  ///< The start and end coordinates of the tiles.
    std::set<std::pair<int, int>> rowSpans_;
    std::map<std::pair<int, int>, Patch> pendingPatches_;
    LabelMap labels_;
};

}  // namespace dn
