#pragma once

#include "core/datasets/format.h"
#include "core/datasets/formats/common/json_file.h"
#include "core/project/labels/object_record.h"

namespace dn {

inline constexpr const char* labelmeFormatName = "labelme";

/// labelme's width of lines, and diameter of points.
inline constexpr double labelmeStrokeWidth = 10;

// labelme keeps the members of a shape that it does not know. These two state what its shape types cannot.

/// False for a shape that covers no pixel, such as a box.
inline constexpr const char* labelmeHasMaskKey = "has_mask";
/// The width of a line or of points that the editor drew.
inline constexpr const char* labelmeStrokeWidthKey = "stroke_width";

std::optional<DatasetIndex> readLabelme(DatasetSource& source);

/// Returns the shape's "flags", and X-AnyLabeling's "attributes".
Attributes parseLabelmeAttributes(const Json& shape);

/// Returns the pixels that labelme draws for a polyline or for points.
Region strokeLabelmeGeometry(const Geometry& geometry, Size imageSize);

}  // namespace dn
