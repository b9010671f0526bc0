#include <QCoreApplication>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QToolBar>
#include <QToolButton>

#include "ui/common/formatting.h"
#include "ui/common/theme.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/document/label_edits.h"
#include "ui/shell/approval.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

struct ImageCommands {
    Q_DECLARE_TR_FUNCTIONS(ImageCommands)
};

void submitApproval(Workspace& workspace, bool approved) {
    submitEdit(workspace, {.text = approved ? Document::tr("Approve") : Document::tr("Withdraw approval"),
                           .apply =
                               [approved](Document& document, const ProjectSettings&) {
                                   document.setApproved(approved);
                                   return QString();
                               },
                           .approves = approved});
}

void approveAndAdvance(const FeatureContext& context, bool shouldAcceptPrediction) {
    Workspace& workspace = context.workspace;
    if (workspace.navigator().isLoading()) {
        emit workspace.statusMessage(ImageCommands::tr("Nothing was approved: the image is still loading."));
        return;
    }
    const Document* document = workspace.editor().editableDocument();
    if (document == nullptr || !context.toolManager.activeTool().accept()) return;
    if (const auto approveWholeImage = askToApproveWholeImage(context); approveWholeImage != true) {
        if (approveWholeImage) workspace.navigator().advanceImage(1);
        return;
    }
    if (shouldAcceptPrediction) {
        if (context.predictionGuard.acceptBeforeApproval() == PredictionGuard::Outcome::rejected) return;
        if (!isLabeled(document->status()) && !document->hasQueuedEdits()) return;
    }
    if (!resolvePredictionBeforeApproval(context)) return;
    submitApproval(workspace, true);
    const QString name = QString::fromStdString(document->name());
    const bool isQueued = document->hasQueuedEdits();
    const bool hasAdvanced = workspace.navigator().advanceImage(1);
    if (isQueued) {
        emit workspace.statusMessage(ImageCommands::tr("%1 will be approved after its queued edits.").arg(name));
    } else {
        emit workspace.statusMessage(hasAdvanced
                                         ? ImageCommands::tr("Approved %1").arg(name)
                                         : ImageCommands::tr("Approved %1, the last image in the list.").arg(name));
    }
}

/// Replaces the labels with the prediction. The labels hide the prediction, so this previews it and asks for
/// confirmation.
void replaceLabels(const FeatureContext& context) {
    const Document* document = context.workspace.editor().editableDocument();
    if (document == nullptr) return;
    PredictionGuard& guard = context.predictionGuard;
    if (!isLabeled(document->status())) {
        guard.acceptPrediction();
        return;
    }
    context.maskStyle.setPreviewsReplacement(true);
    const auto endPreview = qScopeGuard([&context] { context.maskStyle.setPreviewsReplacement(false); });
    guard.revealPrediction(Box::fromSize(document->size()));
    QMessageBox messageBox(QMessageBox::Question, ImageCommands::tr("Replace Labels"),
                           ImageCommands::tr("Replace your labels with the prediction shown?"), QMessageBox::Cancel,
                           &context.rootWidget);
    const QPushButton* replaceButton = messageBox.addButton(ImageCommands::tr("&Replace"), QMessageBox::AcceptRole);
    // In the corner, since a centered dialog would cover the preview.
    messageBox.move(context.rootWidget.geometry().bottomRight() -
                    QPoint(messageBox.sizeHint().width(), messageBox.sizeHint().height()));
    messageBox.exec();
    if (messageBox.clickedButton() == replaceButton && context.workspace.navigator().document() == document)
        guard.acceptPrediction({.overwritePolicy = OverwritePolicy::everything});
}

void addAcceptClassMenu(const FeatureContext& context) {
    QMenu* menu = context.actionRegistry.menu(Menu::image).addMenu(ImageCommands::tr("Accept One &Class"));
    menu->setObjectName("acceptClassMenu");
    context.actionRegistry.setRequirement(menu->menuAction(), Requirement::image);
    Workspace& workspace = context.workspace;
    QObject::connect(menu, &QMenu::aboutToShow, &workspace, [&context, &workspace, menu] {
        menu->clear();
        const Document* document = workspace.navigator().document();
        const bool hasPrediction = document != nullptr && document->prediction();
        for (const ClassInfo& info : hasPrediction ? listPredictedClasses(*document->prediction()) : ClassTable()) {
            menu->addAction(makeSwatchIcon(toQColor(getModelClassColor(workspace.session().settings(), info))),
                            escapeMnemonics(QString::fromStdString(info.name)), &workspace, [&context, id = info.id] {
                                context.predictionGuard.acceptPrediction({.modelClassId = id});
                            });
        }
        if (menu->isEmpty()) menu->addAction(ImageCommands::tr("Nothing is predicted here"))->setEnabled(false);
    });
}

}  // namespace

void addImageCommands(const FeatureContext& context) {
    ActionRegistry& registry = context.actionRegistry;
    Workspace& workspace = context.workspace;
    QToolBar& toolBar = context.host.toolBar();
    toolBar.addSeparator();
    toolBar.addAction(registry.addAction(
        Menu::image, {"image.previous", ImageCommands::tr("&Previous Image"), {Qt::Key_A, Qt::Key_PageUp}, "previous"},
        [&workspace] { workspace.navigator().advanceImage(-1); }));
    toolBar.addAction(registry.addAction(
        Menu::image, {"image.next", ImageCommands::tr("&Next Image"), {Qt::Key_D, Qt::Key_PageDown}, "next"},
        [&workspace] { workspace.navigator().advanceImage(1); }));
    registry.menu(Menu::image).addSeparator();

    QAction* acceptAction = registry.addAction(
        Menu::image, {"image.accept", ImageCommands::tr("Accept the &Whole Prediction"), {Qt::Key_W}, "prediction"},
        [&context] { context.predictionGuard.acceptPrediction(); });
    addCaptionedToolButton(toolBar, acceptAction, ImageCommands::tr("Accept prediction"));
    addAcceptClassMenu(context);
    QAction* replaceAction =
        registry.addAction(Menu::image, {"image.replace", ImageCommands::tr("&Replace My Labels with the Prediction")},
                           [&context] { replaceLabels(context); });
    registry.menu(Menu::image).addSeparator();

    QAction* approveAction = registry.addAction(
        Menu::image,
        {"image.approve", ImageCommands::tr("&Approve and Advance"), {Qt::Key_S}, "approve", Requirement::image},
        [&context] { approveAndAdvance(context, false); });
    addCaptionedToolButton(toolBar, approveAction, ImageCommands::tr("Approve"))->setObjectName("approveButton");
    registry
        .addAction(Menu::image,
                   {"image.acceptAndApprove",
                    ImageCommands::tr("Accept, Approve and Advance"),
                    {Qt::SHIFT | Qt::Key_S},
                    {},
                    Requirement::image},
                   [&context] { approveAndAdvance(context, true); })
        ->setAutoRepeat(false);
    QAction* withdrawAction =
        registry.addAction(Menu::image, {"image.withdraw", ImageCommands::tr("Withdraw Approval")},
                           [&workspace] { submitApproval(workspace, false); });

    const auto updateEnabledActions = [&workspace, acceptAction, replaceAction, withdrawAction] {
        const Document* document = workspace.navigator().document();
        acceptAction->setEnabled(document != nullptr && document->prediction());
        replaceAction->setEnabled(document != nullptr && document->prediction());
        withdrawAction->setEnabled(document != nullptr && document->status() == ImageStatus::approved);
    };
    for (const auto signal :
         {&ImageNavigator::documentChanged, &ImageNavigator::predictionChanged, &ImageNavigator::revisionChanged}) {
        QObject::connect(&workspace.navigator(), signal, acceptAction, updateEnabledActions);
    }
    updateEnabledActions();
}

}  // namespace dn::ui
