#pragma once

#include <span>

#include "core/project/labels/label_change.h"
#include "core/project/storage/project_settings.h"

namespace dn {

// Changes of whole objects. Each takes time in proportion to `objects`, which are distinct records of one image, and
// takes no pixels from any other object.

using ObjectSpan = std::span<const ObjectPtr>;

/// Whether the object and its class are not hidden, and its class is not deleted.
bool isObjectVisible(const ObjectRecord& object, const ProjectSettings& settings,
                     const ClassLookupTable<ClassId>& idRemap);

LabelChange makeUpdateChange(ObjectSpan objects, const std::function<void(ObjectRecord&)>& update);
LabelChange makeRemovalChange(ObjectSpan objects);

/// A mask that is given a class without objects, such as the background, becomes a class region.
LabelChange makeRelabelChange(const LabelLayers& layers, const ProjectSettings& settings, ObjectSpan objects,
                              ClassId id);

/// Adds the pixels of the other objects to the first, with the attributes that it lacks, and removes them. Polygons
/// become the parts of one polygon. Throws Error if an object has no mask.
LabelChange makeMergeChange(ObjectSpan objects);

Box computeTotalBounds(ObjectSpan objects);

/// Returns the offset nearest to `offset` that keeps `bounds` inside the image, or at its top-left corner if it is
/// too large.
Point clampOffset(const Box& bounds, Point offset, Size imageSize);

/// Moves the objects by `offset`, or as far as the image's edges permit.
LabelChange makeMoveChange(ObjectSpan objects, Point offset, Size imageSize);

/// Adds copies of `objects`, which may come from another image, on top. They get new ids and no source. They keep their
/// position, but are shifted into the image and off an identical object; what still does not fit is clipped.
LabelChange makePasteChange(const LabelLayers& layers, std::vector<ObjectPtr> objects);

}  // namespace dn
