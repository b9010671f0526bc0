#include <QDockWidget>
#include <QFileDialog>
#include <QMenu>
#include <QStandardPaths>
#include <QToolBar>
#include <QToolButton>

#include "core/platform/qt_path.h"
#include "core/review/sample_project.h"
#include "core/runs/run_files.h"
#include "ui/common/widgets/widget_utils.h"
#include "ui/features/review/review_panel.h"
#include "ui/features/training/train_dialog.h"
#include "ui/features/training/training_panel.h"
#include "ui/shell/feature_context.h"
#include "ui/shell/welcome_page.h"

namespace dn::ui {
namespace {

void addSampleProjectCommand(const FeatureContext& context) {
    auto* jobRunner = new JobRunner;
    jobRunner->setParent(&context.rootWidget);
    const auto prepareSampleProject = [&context](const Task& task) {
        const QString directory =
            QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/deconvnet/Berries";
        if (!Project::exists(toPath(directory))) makeSampleProject(toPath(directory), task);
        return [&context, directory] {
            if (!context.host.open({directory})) return;
            emit context.workspace.statusMessage(
                TrainingController::tr("Ten of these images are labelled already. Press Train (%1) to learn from them.")
                    .arg(context.actionRegistry.getShortcutText("train.start")));
        };
    };
    context.actionRegistry.addAction(Menu::train,
                                     {WelcomePage::sampleProjectCommandId,
                                      TrainingController::tr("Open the &Sample Project"),
                                      {},
                                      "train",
                                      Requirement::none},
                                     [&context, jobRunner, prepareSampleProject] {
                                         jobRunner->enqueueJob(prepareSampleProject, [&context](const QString& reason) {
                                             context.host.showError(reason);
                                         });
                                     });
}

void openExternalRun(const FeatureContext& context, RunListModel& runs) {
    const QString directory =
        QFileDialog::getExistingDirectory(&context.rootWidget, TrainingController::tr("Open a Run's Folder"));
    if (directory.isEmpty()) return;
    readRunStatus({toPath(directory)});
    runs.setCurrentRun({toPath(directory)});
}

/// Shows `panel` when a run starts, finishes or fails, or when an active run is detected.
void showPanelOnRunEvents(const FeatureContext& context, TrainingController& training, QDockWidget* panel) {
    RunListModel& runs = training.runs();
    QObject::connect(&training, &TrainingController::runStarted, panel, [panel] { showAndRaiseDock(panel); });
    QObject::connect(&runs, &RunListModel::modelReset, panel, [&runs, panel] {
        if (std::ranges::any_of(runs.runs(), [](const Run& run) { return isActivePhase(run.report.phase); }))
            showAndRaiseDock(panel);
    });
    QObject::connect(&runs, &RunListModel::runEnded, panel, [&context, panel](const Run& run) {
        emit context.workspace.statusMessage(TrainingController::tr("%1: %2").arg(run.name(), run.phaseText()));
        if (run.report.phase != RunPhase::stopped) showAndRaiseDock(panel);
    });
}

void addRunCommands(const FeatureContext& context, TrainingController& training) {
    QDockWidget* panel = context.host.addPanel("training", TrainingController::tr("Training"),
                                               new TrainingPanel(training, context), Qt::BottomDockWidgetArea);
    context.host.tabifyPanel(panel, "inspector");
    panel->hide();
    showPanelOnRunEvents(context, training, panel);

    ActionRegistry& commands = context.actionRegistry;
    QAction* trainAction = commands.addAction(
        Menu::train, {"train.start", TrainingController::tr("&Train"), {Qt::CTRL | Qt::Key_T}, "train"}, [&training] {
            TrainOptions options = training.makeDefaultOptions();
            training.applyContinuation(options);
            training.startRun(options);
        });
    QAction* optionsAction = commands.addAction(
        Menu::train,
        {"train.options", TrainingController::tr("Train with &Options…"), {Qt::CTRL | Qt::SHIFT | Qt::Key_T}},
        [&context, &training] { (new TrainDialog(training, context))->show(); });
    QAction* showRunsAction = commands.addAction(Menu::train, {"train.runs", TrainingController::tr("Show the &Runs")},
                                                 [panel] { showAndRaiseDock(panel); });

    commands.addAction(Menu::train, {"train.openRun", TrainingController::tr("Open &Another Run…")},
                       [&context, &training, panel] {
                           openExternalRun(context, training.runs());
                           showAndRaiseDock(panel);
                       });

    auto* button = new QToolButton;
    button->setDefaultAction(trainAction);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    button->setPopupMode(QToolButton::MenuButtonPopup);
    button->setMenu(new QMenu(button));
    button->menu()->addActions({optionsAction, showRunsAction});
    button->setFocusPolicy(Qt::NoFocus);
    context.host.toolBar().addSeparator();
    context.host.toolBar().addWidget(button);
}

void addReviewCommands(const FeatureContext& context, const TrainingController& training) {
    auto* review = new ReviewController(context);
    ActionRegistry& commands = context.actionRegistry;
    commands.addAction(Menu::train, {"review.predict", ReviewController::tr("&Predict All Images")},
                       [review] { review->predictAllImages(); });
    commands.addAction(Menu::train, {"review.next", ReviewController::tr("&Next to Review"), {Qt::Key_J}},
                       [review] { review->openNextItem(); });
    QObject::connect(&training, &TrainingController::modelAdopted, review, [review, &context] {
        // Not through the action, whose dialog for queued edits would interrupt the user when a run finishes.
        try {
            review->predictAllImages();
        } catch (const Error& error) {
            emit context.workspace.statusMessage(QString::fromUtf8(error.what()));
        }
    });

    QDockWidget* panel = context.host.addPanel("review", ReviewController::tr("Review"),
                                               new ReviewPanel(*review, context), Qt::LeftDockWidgetArea);
    context.host.tabifyPanel(panel, "images");
    QObject::connect(review, &ReviewController::predictionStarted, panel, [panel] { showAndRaiseDock(panel); });
}

}  // namespace

/// Adds the Train menu and toolbar button, and the Training and Review panels.
void addTraining(const FeatureContext& context) {
    auto* training = new TrainingController(context);
    addRunCommands(context, *training);
    context.actionRegistry.menu(Menu::train).addSeparator();
    addReviewCommands(context, *training);
    context.actionRegistry.menu(Menu::train).addSeparator();
    addSampleProjectCommand(context);
}

}  // namespace dn::ui
