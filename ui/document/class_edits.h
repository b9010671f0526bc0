#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

// Changes to the project's classes. Each is a step in the current image's undo history.

/// Returns the id of the class `name`, adding the class if it does not exist. Undo keeps the class if an image was
/// painted with it.
std::optional<ClassId> addClass(Workspace& workspace, const std::string& name);

void recolorClass(Workspace& workspace, ClassId id, Rgb color);

/// Reassigns the colors of the foreground classes from the palette that new classes use.
void applyDistinctColors(Workspace& workspace);

std::vector<AttributeDefinition> getAttributeDefinitions(const ProjectSettings& settings, ClassId id);
void declareAttributes(Workspace& workspace, ClassId id, const std::vector<AttributeDefinition>& definitions);

/// Merges class `id` into `replacementId`, which may also be `ignoreId` or `unpaintedId`. A replacement class gains the
/// attributes and choices that it does not declare.
void retireClass(Workspace& workspace, ClassId id, ClassId replacementId);

void toggleClassHidden(Workspace& workspace, ClassId id);
void toggleClassLocked(Workspace& workspace, ClassId id);

}  // namespace dn::ui
