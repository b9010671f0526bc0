#pragma once

#include "core/domain/class_table.h"

namespace dn::ui {

struct ToolContext;

/// Lets the user declare the attributes of class `id`, as one undo step.
void askForAttributes(const ToolContext& context, ClassId id);

}  // namespace dn::ui
