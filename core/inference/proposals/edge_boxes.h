#pragma once

#include <filesystem>
#include <vector>

#include "core/domain/model.h"

namespace dn {

/// Returns up to `maxCount` Edge Boxes (Zitnick and Dollár, 2014) inside `window`, best first, in full-image
/// coordinates. Edges come from the structured forest `edgeModel`, as in the paper, or from color gradients if it is
/// empty.
std::vector<Proposal> computeEdgeBoxes(const Image& image, const Box& window, int maxCount,
                                       const std::filesystem::path& edgeModel = {});

/// Returns the Edge Boxes of a whole image, cached in `cacheDirectory`. An empty `cacheDirectory` disables the cache.
std::vector<Proposal> loadOrComputeEdgeBoxes(const Image& image, int maxCount, const std::filesystem::path& edgeModel,
                                             const std::filesystem::path& cacheDirectory);

/// Throws Error unless `model` is empty or a valid `edgeModel` file.
void validateEdgeModel(const std::filesystem::path& model);

}  // namespace dn
