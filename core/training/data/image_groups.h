#pragma once

#include "core/training/data/indexed_sample.h"

namespace dn {

inline constexpr Size signatureSize{32, 32};

/// Returns the normalized high-pass of a thumbnail of `signatureSize`. The dot product of two signatures is near 1 for
/// the same scene at any exposure, and near 0 for unrelated images.
std::vector<float> computeImageSignature(const Image& thumbnail);

/// Groups duplicates, and runs of neighboring frames or slices, so that no group is split between training and
/// validation. Returns the indices of each group; groups are ordered by their first index.
std::vector<std::vector<int>> groupSimilarImages(std::span<const IndexedSample> samples);

}  // namespace dn
