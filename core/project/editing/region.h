#pragma once

#include <span>
#include <vector>

#include "core/domain/dataset.h"
#include "core/domain/point_f.h"
#include "core/image/region.h"
#include "core/project/storage/project_settings.h"

namespace dn {

/// Returns the pixels whose centers a round brush covers between `from` and `to`. The result is always connected.
Region rasterizeStroke(PointF from, PointF to, double diameter, Size imageSize);

/// Like rasterizeStroke, along the polyline `points`. The result is normalized.
Region rasterizePath(std::span<const PointF> points, double diameter, Size imageSize);

/// Returns the 4-connected pixels with the same object and class as `seed`, after mapping the classes through
/// `idRemap`. `labels.objects` may be empty.
Region floodFillRegion(const Labels& labels, Point seed, const ClassLookupTable<ClassId>& idRemap);

/// Returns all pixels of the object `id`.
Region extractObjectRegion(const ObjectMap& objects, ObjectId id);

/// Returns the whole object at `point`, or the connected pixels of the same class if there is no object.
Region findRegionAt(const Labels& labels, Point point, const ClassLookupTable<ClassId>& idRemap);

}  // namespace dn
