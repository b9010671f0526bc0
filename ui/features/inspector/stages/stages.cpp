#include <QCoreApplication>
#include <QDockWidget>
#include <QMenu>
#include <QSplitter>

#include "ui/common/widgets/widget_utils.h"
#include "ui/features/inspector/inspector.h"
#include "ui/features/inspector/stages/inference_status.h"
#include "ui/features/inspector/stages/method_panel.h"
#include "ui/features/inspector/stages/stage_bar.h"
#include "ui/features/inspector/stages/stage_layer.h"
#include "ui/features/inspector/stages/view_saver.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/prediction_guard.h"

namespace dn::ui {
namespace {

struct StageCommands {
    Q_DECLARE_TR_FUNCTIONS(StageCommands)
};

/// Adds the stage layer, which replaces the labels on the main canvas, and a second canvas for side-by-side comparison.
Canvas& addStageCanvases(const FeatureContext& context, InspectionState& inspection) {
    auto* primaryLayer = new StageLayer(inspection, context.maskStyle, StageLayer::CanvasRole::primary, &inspection);
    context.canvas.addLayer(primaryLayer, Layer::predictionLevel);
    auto* comparisonCanvas = new Canvas;
    comparisonCanvas->setObjectName("second-canvas");
    comparisonCanvas->addLayer(
        new StageLayer(inspection, context.maskStyle, StageLayer::CanvasRole::comparison, comparisonCanvas),
        Layer::predictionLevel);
    comparisonCanvas->synchronizeWith(context.canvas);
    context.host.viewSplitter().addWidget(comparisonCanvas);
    comparisonCanvas->hide();

    QObject::connect(&inspection, &InspectionState::viewChanged, comparisonCanvas,
                     [&context, &inspection, comparisonCanvas] {
                         context.labelLayer.setVisible(inspection.isEditing());
                         context.suggestionLayer.setVisible(inspection.isEditing());
                         const bool isSideBySide = inspection.comparison() && !inspection.showsDifference();
                         if (isSideBySide != comparisonCanvas->isHidden()) return;
                         comparisonCanvas->setVisible(isSideBySide);
                         context.host.viewSplitter().setSizes({context.rootWidget.width(), context.rootWidget.width()});
                     });
    return *comparisonCanvas;
}

void addSaveViewActions(const FeatureContext& context, const InspectionState& inspection, ViewSaver* saver) {
    ActionRegistry& registry = context.actionRegistry;
    registry.menu(Menu::file).addSeparator();
    registry.addAction(Menu::file,
                       {"save.mask", StageCommands::tr("Save Predicted &Mask…"), {}, {}, Requirement::image},
                       [saver] { saver->saveMask(); });
    registry.addAction(Menu::file,
                       {"save.overlay", StageCommands::tr("Save Predicted O&verlay…"), {}, {}, Requirement::image},
                       [saver] { saver->saveOverlay(); });
    registry.addAction(
        Menu::file,
        {"save.view", StageCommands::tr("Save View as &Picture…"), {Qt::CTRL | Qt::Key_P}, {}, Requirement::image},
        [&context, &inspection, saver] {
            context.rootWidget.setFocus();  // Keeps the keyboard cursor and the focus ring out of the screenshot.
            const QImage screenshot = context.host.viewSplitter().grab().toImage();
            context.canvas.setFocus();
            saver->saveImage(screenshot, getViewInfo(inspection.view()).id);
        });
}

void addMethodPanel(const FeatureContext& context) {
    auto* panel =
        new MethodPanel(context.workspace, context.modelManager, context.segmentationController, context.backend);
    QDockWidget* dock = context.host.addPanel("model", MethodPanel::tr("Model"), panel, Qt::RightDockWidgetArea);
    context.host.tabifyPanel(dock, "objects");
    QObject::connect(&context.promptController, &PromptController::imageRejected, panel, &MethodPanel::showError);
    QObject::connect(panel, &MethodPanel::needsAttention, dock, [&context, dock] {
        if (context.workspace.session().project() != nullptr) showAndRaiseDock(dock);
    });
}

}  // namespace

/// Adds the stage views, the model panel and the inspector.
void addStages(const FeatureContext& context) {
    // Parented to the segmentation controller so that it outlives the panels, which notify it when they are hidden.
    auto* inspection = new InspectionState(context.workspace, context.modelManager, context.segmentationController,
                                           &context.segmentationController);
    auto* saver = new ViewSaver(*inspection, context.maskStyle, &context.rootWidget);
    const Canvas& comparisonCanvas = addStageCanvases(context, *inspection);
    QObject::connect(&context.predictionGuard, &PredictionGuard::revealRequested, inspection,
                     &InspectionState::returnToEditing);
    addSaveViewActions(context, *inspection, saver);
    addMethodPanel(context);

    auto* stageBar = new StageBar(*inspection, context.actionRegistry);
    stageBar->addAction(addInspector(context, *inspection, *saver));
    context.host.addViewBar(stageBar);

    auto* status = new InferenceStatus(*inspection);
    status->trackPointer(context.canvas, false);
    status->trackPointer(comparisonCanvas, true);
    context.host.addStatusWidget(status);
}

}  // namespace dn::ui
