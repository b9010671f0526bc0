#pragma once

#include <QString>
#include <functional>
#include <utility>
#include <vector>

class QAbstractItemModel;
class QAbstractItemView;
class QAction;
class QDockWidget;
class QLabel;
class QLayout;
class QLineEdit;
class QTableView;
class QToolBar;
class QToolButton;
class QWidget;

namespace dn::ui {

// Widget helpers shared by several panels and dialogs.

/// Creates a word-wrapping label that never interprets its text as rich text, so it is safe for user-provided strings.
QLabel* makePlainLabel(const QString& objectName = {}, const QString& text = {});

/// Creates a headerless table with single-row selection. Uses QTableView because QListView measures every row.
QTableView* makeRowTable(const QString& objectName, const QString& accessibleName, QAbstractItemModel& model);

/// Sets the plain text that `view` displays while it has no rows.
void setPlaceholder(QAbstractItemView& view, const QString& text);

/// A button caption and a callback that opens a file dialog and returns the selected path, or an empty string if
/// canceled.
using PathChooser = std::pair<QString, std::function<QString()>>;

/// Returns a layout with `field` and one browse button per entry of `choosers`.
QLayout* makePathRow(QLineEdit* field, const std::vector<PathChooser>& choosers);

/// Shows `text` as plain text in a warning box, without blocking the caller.
void showWarning(QWidget* parent, const QString& title, const QString& text);

/// Adds `action` as a button with `caption` beside its icon. Holding its shortcut does not repeat it.
QToolButton* addCaptionedToolButton(QToolBar& toolBar, QAction* action, const QString& caption);

/// Shows `dock` and raises it above the docks that are tabbed with it.
void showAndRaiseDock(QDockWidget* dock);

}  // namespace dn::ui
