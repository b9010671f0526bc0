#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "core/image/region.h"

namespace dn {

/// Alternating background and foreground run lengths, starting with background.
using RunLengths = std::vector<std::uint32_t>;

/// COCO's compressed RLE string. Decoding throws Error for malformed input.
RunLengths decodeRleString(std::string_view text);
std::string encodeRleString(const RunLengths& runs);

/// Throws Error unless `runs` sum to `size.area()`.
void checkRunLengthSum(const RunLengths& runs, Size size);

/// Returns the runs of the normalized `region` along the rows of `box`, which must contain it.
RunLengths regionToRowRuns(const Region& region, const Box& box);

/// The inverse of regionToRowRuns. Throws Error unless `runs` cover `box`.
Region rowRunsToRegion(const RunLengths& runs, const Box& box);

}  // namespace dn
