#pragma once

#include "core/project/editing/region.h"

namespace dn {

/// Returns the 8-connected pixels around `seed`, inside `searchBox`, that differ from the seed's color by at most
/// `tolerance` in every channel. Small holes caused by noise are filled.
Region selectSimilarColor(const Image& image, Point seed, int tolerance, const Box& searchBox);

}  // namespace dn
