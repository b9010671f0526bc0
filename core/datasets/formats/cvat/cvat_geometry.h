#pragma once

#include <pugixml.hpp>

#include "core/project/labels/object_record.h"

namespace dn {

/// Whether the element is a shape that becomes a record, as opposed to a tag or a cuboid.
bool isCvatShape(pugi::xml_node element);

/// Returns a record with only the pixels and the geometry set. Throws Error if the shape is malformed.
ObjectRecord parseCvatGeometry(pugi::xml_node shape, Size imageSize);

// These replace the type and the geometry of `shape`, and keep its other attributes and its children.

void setCvatMask(pugi::xml_node shape, const Region& region);
void setCvatPolygon(pugi::xml_node shape, const std::vector<PointF>& vertices);

/// For a box, a polyline or points. A skeleton stays one if it has as many points as before.
void setCvatOutline(pugi::xml_node shape, const Geometry& geometry, bool hasPixels);

}  // namespace dn
