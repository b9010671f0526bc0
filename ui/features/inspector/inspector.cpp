#include "ui/features/inspector/inspector.h"

#include <QDockWidget>
#include <QSplitter>
#include <QTabWidget>

#include "ui/common/widgets/widget_utils.h"
#include "ui/features/inspector/box_list.h"
#include "ui/features/inspector/box_panel.h"
#include "ui/features/inspector/inspect_tool.h"
#include "ui/features/inspector/prompt_panel.h"
#include "ui/features/inspector/stages/view_saver.h"
#include "ui/features/inspector/vote_list.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Keeps the inspect tool active in the stage views and the other tools in the label view, so that the user cannot edit
/// labels that are not visible.
void synchronizeToolWithView(ToolManager& tools, InspectTool* tool, InspectionState& inspection) {
    const auto previousTool = std::make_shared<Tool*>(&tools.activeTool());
    const auto onToolChanged = [&tools, tool, &inspection, previousTool, active = *previousTool]() mutable {
        if (std::exchange(active, &tools.activeTool()) == &tools.activeTool()) return;
        if (active != tool) *previousTool = active;
        if (active == tool && inspection.isEditing()) inspection.setView(View::boxes);
        if (active != tool && !inspection.isEditing()) inspection.returnToEditing();
    };
    QObject::connect(&tools, &ToolManager::hintChanged, tool, onToolChanged);
    QObject::connect(&inspection, &InspectionState::viewChanged, tool, [&tools, tool, &inspection, previousTool] {
        tools.activateTool(inspection.isEditing() ? *previousTool : tool);
    });
}

/// Returns tabs for `boxesPage` and the prompt panel. A stage view selects the first, and a prompt the second.
QTabWidget* makeInspectorTabs(QWidget* boxesPage, const PromptController& promptController,
                              const InspectionState& inspection) {
    auto* tabs = new QTabWidget;
    tabs->setTabPosition(QTabWidget::West);
    tabs->setDocumentMode(true);
    auto* promptPanel = new PromptPanel(promptController);
    tabs->addTab(boxesPage, BoxPanel::tr("Boxes"));
    tabs->addTab(promptPanel, BoxPanel::tr("Prompt"));
    QObject::connect(&inspection, &InspectionState::viewChanged, tabs, [tabs, boxesPage, &inspection] {
        if (!inspection.isEditing()) tabs->setCurrentWidget(boxesPage);
    });
    QObject::connect(&promptController, &PromptController::latestTraceChanged, tabs,
                     [tabs, promptPanel, &promptController, &inspection] {
                         if (promptController.latestTrace().candidates && inspection.isEditing())
                             tabs->setCurrentWidget(promptPanel);
                     });
    return tabs;
}

}  // namespace

QAction* addInspector(const FeatureContext& context, InspectionState& inspection, ViewSaver& saver) {
    auto* boxPanel = new BoxPanel(inspection);
    QObject::connect(boxPanel, &BoxPanel::saveRequested, &saver,
                     [&saver](const QImage& contactSheet) { saver.saveImage(contactSheet, "box"); });
    auto* splitter = new QSplitter;
    splitter->setContentsMargins(6, 2, 6, 2);
    splitter->setHandleWidth(8);
    splitter->addWidget(new BoxList(inspection));
    splitter->addWidget(boxPanel);
    splitter->addWidget(new VoteList(inspection));
    splitter->setSizes({3700, 4400, 1900});  // Relative widths.

    QDockWidget* dock = context.host.addPanel("inspector", BoxPanel::tr("Inspector"),
                                              makeInspectorTabs(splitter, context.promptController, inspection),
                                              Qt::BottomDockWidgetArea);
    dock->hide();
    const auto showInspector = [dock] { showAndRaiseDock(dock); };

    auto* tool = new InspectTool(inspection, context.canvas);
    QObject::connect(context.toolManager.addTool(tool), &QAction::triggered, dock, showInspector);
    QObject::connect(tool, &InspectTool::pixelPicked, dock, showInspector);
    synchronizeToolWithView(context.toolManager, tool, inspection);

    QAction* toggleAction = context.actionRegistry.addAction(
        Menu::model, {"stage.inspector", BoxPanel::tr("Inspector"), {Qt::CTRL | Qt::Key_I}}, [dock, showInspector] {
            if (dock->isHidden()) {
                showInspector();
            } else {
                dock->hide();
            }
        });
    toggleAction->setCheckable(true);
    QObject::connect(dock->toggleViewAction(), &QAction::toggled, toggleAction, &QAction::setChecked);
    return toggleAction;
}

}  // namespace dn::ui
