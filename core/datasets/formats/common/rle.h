#pragma once

#include "core/image/run_lengths.h"

namespace dn {

/// COCO's RLE: column-major over the whole image.
RunLengths encodeColumnRuns(const Region& region, Size imageSize);

/// Throws Error unless `runs` cover the image.
Region decodeColumnRuns(const RunLengths& runs, Size imageSize);

}  // namespace dn
