#pragma once

#include <span>
#include <vector>

#include "core/project/labels/object_record.h"

namespace dn {

// Geometry that the readers and writers of COCO, labelme, CVAT and YOLO share.

struct ShapeContours {
    std::vector<std::vector<PointF>> parts;  ///< The outer contour of each connected component.
    bool hasHoles = false;
};

/// Traces contours through the centers of the boundary pixels (labelme's convention). `region` must not be empty.
ShapeContours traceCenterContours(const Region& region);

/// Traces contours along the outer corners of the boundary pixels (COCO's and YOLO's convention).
ShapeContours traceCornerContours(const Region& region);

/// Returns the number of 8-connected components.
std::size_t countComponents(const Region& region);

/// Returns the top-left and the bottom-right corner of the vertices, of which there must be at least one.
std::pair<PointF, PointF> computeVertexBounds(std::span<const std::vector<PointF>> parts);

/// Returns the box around `points`. Throws Error for a coordinate out of range.
Geometry makeBoundingBoxGeometry(const std::vector<PointF>& points);

/// Returns the pixels that the editor draws for a polyline or for points. Throws Error for a value out of range.
Region strokeGeometry(const Geometry& geometry, Size imageSize);

inline bool isPolylineOrPoints(const Geometry& geometry) {
    return geometry.kind == GeometryKind::polyline || geometry.kind == GeometryKind::points;
}

Region uniteObjectRegions(std::span<const ObjectPtr> objects);

struct IndexedSpan {
    int objectIndex = 0;
    int x0 = 0;
    int x1 = 0;
};

/// Returns the spans of each row, in the order of `objects`.
std::vector<std::vector<IndexedSpan>> groupSpansByRow(std::span<const ObjectPtr> objects, int height);

/// Two indices into a list of objects. At some pixel, `lower` is the next object beneath `upper`.
struct Overlap {
    int upper = 0;
    int lower = 0;
    auto operator<=>(const Overlap&) const = default;
};

/// Returns the sorted overlaps of `objects`, which are ordered from bottom to top.
std::vector<Overlap> findOverlaps(std::span<const ObjectPtr> objects, Size imageSize);

}  // namespace dn
