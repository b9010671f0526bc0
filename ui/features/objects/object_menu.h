#pragma once

#include <QPoint>

namespace dn::ui {

struct ToolContext;

/// Shows the context menu for the selected objects, on the canvas or in the object list.
void showObjectMenu(const ToolContext& context, QPoint globalPosition);

}  // namespace dn::ui
