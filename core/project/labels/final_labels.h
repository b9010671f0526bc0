#pragma once

#include "core/project/labels/annotation.h"
#include "core/project/storage/project_settings.h"

namespace dn {

/// Returns the labels for export. Retired classes are mapped to their replacements. Unpainted pixels become background
/// inside an approved image or rectangle if the project has a background class, and `ignoreId` otherwise. If an image
/// in progress has approved rectangles, everything outside them becomes `ignoreId`, and objects are clipped to them.
/// Throws Error for an undeclared class id.
LabelLayers finalizeLayers(Annotation annotation, const ProjectSettings& settings);

/// Like flattenLayers, for training and for formats of class masks: the background inside a box without a mask becomes
/// `ignoreId`, since the object is somewhere in it.
Labels flattenFinalLayers(const LabelLayers& layers, std::optional<ClassId> background);

/// Applies both functions above.
Labels finalizeLabels(Annotation annotation, const ProjectSettings& settings);

/// Returns the objects that the GUI counts and that exports write and measure, from bottom to top: the connected class
/// regions that countObjects numbers, as masks with the id 0, and then the records of foreground classes.
std::vector<ObjectPtr> listCountedObjects(const LabelLayers& layers, std::optional<ClassId> background);

}  // namespace dn
