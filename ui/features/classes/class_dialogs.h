#pragma once

#include <QString>
#include <optional>

#include "core/domain/class_table.h"

namespace dn::ui {

struct ToolContext;

// Each function shows a dialog and then applies the user's input to the project's classes.

/// Adds a class and makes it current. If a class with the entered name exists, that class becomes current instead.
std::optional<ClassId> askForNewClass(const ToolContext& context, const QString& suggestedName = {});

/// Returns the current class; if there is none, asks the user to create one.
std::optional<ClassId> ensureCurrentClass(const ToolContext& context, const QString& suggestedName = {});

void askToRenameClass(const ToolContext& context, ClassId id);
void askToRecolorClass(const ToolContext& context, ClassId id);

/// Merges or deletes class `id`. The user chooses the label that replaces its pixels.
void askToRemoveClass(const ToolContext& context, ClassId id);

/// Asks which project class each of `modelClasses` maps to.
void askForClassMapping(const ToolContext& context, const ClassTable& modelClasses);

}  // namespace dn::ui
