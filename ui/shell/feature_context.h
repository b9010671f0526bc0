#pragma once

#include "ui/inference/backend.h"
#include "ui/shell/tool_context.h"

class QDockWidget;
class QSplitter;
class QToolBar;

namespace dn::ui {

class ModelManager;

/// The window operations that panels and commands may use. Do not call them from a destructor.
class FeatureHost {
public:
    virtual ~FeatureHost() = default;

    /// Adds a dock that is visible while a project is open and is listed in the View menu. Its position is saved under
    /// `id`.
    virtual QDockWidget* addPanel(const QString& id, const QString& title, QWidget* content,
                                  Qt::DockWidgetArea area) = 0;

    /// If the panel `frontPanelId` exists, makes `panel` a tab behind it.
    virtual void tabifyPanel(QDockWidget* panel, const QString& frontPanelId) = 0;

    /// Adds `bar` directly above viewSplitter().
    virtual void addViewBar(QWidget* bar) = 0;
    virtual void addStatusWidget(QWidget* widget) = 0;

    /// The main toolbar at the top.
    virtual QToolBar& toolBar() const = 0;

    /// Contains the canvas. A second view can be added beside it.
    virtual QSplitter& viewSplitter() const = 0;

    /// Opens image files or a directory. On failure, shows the error and returns false.
    virtual bool open(const QStringList& paths) = 0;

    /// Shows `text` as plain text in a non-blocking message box.
    virtual void showError(const QString& text) = 0;
};

/// The objects that a panel or a command may use. A feature may keep a reference to the context.
struct FeatureContext : ToolContext {
    FeatureHost& host;
    const Backend& backend;
    ModelManager& modelManager;
    Layer& suggestionLayer;  ///< Draws the document's prediction.
};

}  // namespace dn::ui
