#pragma once

#include "core/domain/task.h"
#include "core/project/editing/region.h"

namespace dn {

/// Moves the outline of `roughRegion` onto nearby image edges with the dense CRF. Pixels far from the outline, holes
/// and the centerlines of thin parts are unchanged.
Region snapToEdges(const Image& image, const Region& roughRegion, const Task& task);

}  // namespace dn
