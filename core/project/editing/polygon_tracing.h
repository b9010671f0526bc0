#pragma once

#include "core/project/labels/object_record.h"

namespace dn {

struct TracedPolygon {
    Geometry geometry;
    int omittedCount = 0;  ///< The holes and parts that were too small to keep. The caller must report them.
};

/// Returns a polygon with one part for each connected component of `region`, which must not be empty. Each outline is
/// simplified to at most 100 vertices, unless it is too thin or too long. A hole is joined to its outline by a cut of
/// zero width. Holes and parts under 64 pixels and under 1/2000 of the largest part are omitted.
TracedPolygon tracePolygon(const Region& region);

}  // namespace dn
