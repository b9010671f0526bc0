#pragma once

#include "core/nn/similarity/labeled_tile.h"

// The perceptron locates objects, but SAM outlines most kinds better, from one click on each.

namespace dn {

/// Whether a click reproduces the labels. It does not for thin, branched or faint objects. `objectSide` is in cells.
bool canRefineOutlines(std::span<const LabeledTile> tiles, double objectSide, const Task& task);

/// Replaces each mask, in image pixels, with SAM's if that is confident and similar, and adjusts its score by both. The
/// masks may then overlap. Does nothing if `tile` has no ClickCache.
void refineOutlines(std::span<SimilarObject> objects, const FeatureTile& tile, double objectSide, const Task& task);

}  // namespace dn
