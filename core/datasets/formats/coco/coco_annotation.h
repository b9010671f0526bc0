#pragma once

#include "core/datasets/formats/common/layer_builder.h"

namespace dn {

/// Throws Error if the annotation is malformed, or `file` does not declare its category.
SourceShape parseCocoAnnotation(Json annotation, std::int64_t position, const SourceFile& file, Size imageSize);

bool isCocoCrowd(const Json& annotation);

/// Sets "segmentation", "area" and "bbox". A mask is written as RLE unless `isPolygon` is set.
void setCocoGeometry(Json& annotation, const ObjectRecord& object, bool isPolygon, Size imageSize);

}  // namespace dn
