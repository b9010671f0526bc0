#pragma once

#include <QAction>

#include "ui/shell/tool.h"

namespace dn::ui {

class MainWindow;

/// Owns the tools, and forwards the canvas's mouse events to the active one.
class ToolManager : public QObject {
    Q_OBJECT

public:
    explicit ToolManager(MainWindow& window);

    /// Takes ownership of `tool`, and adds its button, menu entry and shortcut. The first tool added becomes active.
    QAction* addTool(Tool* tool);

    struct Setting {
        QString id;
        QString label;
        QString unit;
        QString toolTip;
        int defaultValue = 1;
        int maxValue = 1;
    };

    /// Creates a persistent spin box for Tool::Info. It is visible while its tool is active, and the bracket keys step
    /// its value.
    QSpinBox* addSetting(const Setting& setting);
    void stepSetting(int direction) const;

    Tool& activeTool() const { return *activeTool_; }
    void activateTool(Tool* tool);

signals:
    /// Also emitted when the active tool changes.
    void hintChanged();

private:
    MainWindow& window_;
    QList<QAction*> actions_;
    Tool* activeTool_ = nullptr;
};

}  // namespace dn::ui
