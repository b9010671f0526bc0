#pragma once

#include "core/domain/score_map.h"

namespace dn {

struct Uncertainty {
    float value = 0;  ///< From 0 (certain) to 1 (a tie between two classes).
    Box region;       ///< In image coordinates.
};

/// An image's uncertainty is that of its most uncertain region, so that a small error is not averaged away. Pixel
/// uncertainty is 1 minus the margin between the top two classes; a region is a square with 1/8 of the window's longer
/// side. `probabilities` must cover `window` and should precede the CRF, whose marginals are saturated. Uncertainty is
/// 0 inside `excludedBoxes`.
Uncertainty findMostUncertainRegion(const ScoreMap& probabilities, const Box& window,
                                    std::span<const Box> excludedBoxes = {});

}  // namespace dn
