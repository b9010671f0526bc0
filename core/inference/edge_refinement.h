#pragma once

#include "core/domain/raster.h"
#include "core/domain/task.h"

namespace dn {

/// Moves the boundary of `mask` to the image's edges, at full resolution. `cellSide` is the resolution at which the
/// mask was predicted, in pixels; the boundary moves by a few cells at most.
CroppedMask refineMaskEdges(const Image& image, const CroppedMask& mask, double cellSide, const Task& task);

}  // namespace dn
