#pragma once

class QWidget;

namespace dn::ui {

class ActionRegistry;

/// Shows a modeless dialog that lists the mouse controls and keyboard shortcuts, and lets the user rebind the
/// shortcuts.
void showShortcutsDialog(ActionRegistry& commands, QWidget* parent);

}  // namespace dn::ui
