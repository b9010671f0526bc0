#pragma once

#include "core/project/editing/label_editor.h"

namespace dn {

/// A point of a Geometry that can be dragged.
struct VertexHandle {
    PointF position;
    int part = 0;
    int index = 0;            ///< For a box, its corners count clockwise from the top left.
    bool isMidpoint = false;  ///< If so, dragging it inserts a vertex before `index`.
    double edgeLength = 0;    ///< The length of a midpoint's edge.
};

std::vector<VertexHandle> listVertexHandles(const Geometry& geometry);

/// Moves `handle`, one of listVertexHandles, to `position`. A box keeps its opposite corner, and a size of at least 1.
Geometry moveVertex(Geometry geometry, const VertexHandle& handle, PointF position);

/// Removes a vertex of a polygon or a polyline; a triangle goes as a whole if the polygon has other parts. Throws Error
/// if too few vertices would remain.
Geometry removeVertex(Geometry geometry, const VertexHandle& handle);

/// Returns the normalized pixels that `geometry` covers.
Region rasterizeGeometry(const Geometry& geometry, Size imageSize);

/// Gives `object` new vertices, and their pixels if it has a mask. Unless the project allows overlap, the area that it
/// gains stops at other objects; see makeReshapeChange. Throws Error if it cannot grow, or no pixel would remain.
LabelChange makeGeometryChange(const LabelEditor& editor, ProjectSettings settings, const ObjectPtr& object,
                               Geometry geometry);

/// Returns the distance from `point` to the nearest edge or point of `geometry`.
double computeDistanceToOutline(const Geometry& geometry, PointF point);

}  // namespace dn
