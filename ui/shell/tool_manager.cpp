#include "ui/shell/tool_manager.h"

#include <QSettings>
#include <QSpinBox>
#include <QToolBar>

#include "ui/shell/main_window.h"

namespace dn::ui {

ToolManager::ToolManager(MainWindow& window) : QObject(&window), window_(window) {
    const Canvas* canvas = &window.canvas();
    connect(canvas, &Canvas::pressed, this, [this](const PointerEvent& pointer) { activeTool_->onPress(pointer); });
    connect(canvas, &Canvas::moved, this, [this](const PointerEvent& pointer) { activeTool_->onMove(pointer); });
    connect(canvas, &Canvas::released, this, [this](const PointerEvent& pointer) { activeTool_->onRelease(pointer); });
    connect(canvas, &Canvas::doubleClicked, this,
            [this](const PointerEvent& pointer) { activeTool_->onDoubleClick(pointer); });
    connect(canvas, &Canvas::pointerLeft, this, [this] { activeTool_->onLeave(); });
    connect(&window.workspace().navigator(), &ImageNavigator::aboutToLeaveDocument, this,
            [this] { activeTool_->cancel(); });
}

QAction* ToolManager::addTool(Tool* tool) {
    const Tool::Info& info = tool->info();
    tool->setParent(this);
    tool->setVisible(false);
    window_.canvas().addLayer(tool, Layer::toolLevel);
    connect(tool, &Tool::hintChanged, this, &ToolManager::hintChanged);

    QAction* action = window_.actionRegistry().addAction(
        Menu::tools, {"tool." + info.id, info.name, {info.shortcut}, info.id}, [this, tool] { activateTool(tool); });
    action->setCheckable(true);
    action->setData(info.id);
    actions_ << action;
    window_.toolPalette().addAction(action);
    if (activeTool_ == nullptr) activateTool(tool);
    return action;
}

QSpinBox* ToolManager::addSetting(const Setting& setting) {
    auto* spinBox = new QSpinBox;
    spinBox->setObjectName(setting.id);
    spinBox->setRange(1, setting.maxValue);
    spinBox->setValue(QSettings().value(setting.id, setting.defaultValue).toInt());
    spinBox->setPrefix(setting.label + ' ');
    spinBox->setSuffix(setting.unit);
    spinBox->setToolTip(setting.toolTip);
    spinBox->setAccessibleName(setting.label);
    connect(spinBox, &QSpinBox::valueChanged, [id = setting.id](int value) { QSettings().setValue(id, value); });
    // Enter returns focus to the canvas. Tab emits the same signal, but must move focus to the next control.
    connect(spinBox, &QSpinBox::editingFinished, this, [this, spinBox] {
        if (spinBox->hasFocus()) window_.canvas().setFocus();
    });
    QAction* widgetAction = window_.toolOptionsBar().addWidget(spinBox);
    widgetAction->setVisible(false);
    connect(this, &ToolManager::hintChanged, widgetAction,
            [this, spinBox, widgetAction] { widgetAction->setVisible(activeTool_->info().settingSpinBox == spinBox); });
    return spinBox;
}

void ToolManager::stepSetting(int direction) const {
    QSpinBox* spinBox = activeTool_->info().settingSpinBox;
    if (spinBox != nullptr) spinBox->stepBy(direction * std::max(1, spinBox->value() / (direction > 0 ? 4 : 5)));
}

void ToolManager::activateTool(Tool* tool) {
    for (QAction* action : actions_) action->setChecked(action->data() == tool->info().id);
    if (tool == activeTool_) return;
    if (activeTool_ != nullptr) {
        activeTool_->cancel();
        activeTool_->onLeave();
        activeTool_->setVisible(false);
    }
    activeTool_ = tool;
    tool->setVisible(true);
    window_.canvas().setToolCursor(tool->info().cursor);
    emit hintChanged();
}

}  // namespace dn::ui
