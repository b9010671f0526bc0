#include "ui/features/training/training_controller.h"

#include "core/review/trained_model.h"
#include "core/runs/run_score.h"
#include "ui/features/predictions/prediction_controller.h"
#include "ui/inference/model_manager.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {

TrainingController::TrainingController(const FeatureContext& context)
    : QObject(&context.rootWidget), context_(context), preview_(context) {
    Workspace& workspace = context.workspace;
    connect(&workspace, &Workspace::projectChanged, this, [this, &workspace] {
        jobRunner_.cancelJobs();
        pendingModelPath_.clear();
        const Project* project = workspace.session().project();
        const std::filesystem::path directory = project != nullptr ? project->runsDirectory() : std::filesystem::path();
        if (directory != runs_.directory()) stopTracking();
        runs_.watchDirectory(directory);
    });
    // A model that the user selects takes precedence over the tracked runs.
    connect(&workspace.session(), &ProjectSession::settingsChanged, this, [this, &workspace] {
        const std::string& model = workspace.session().settings().model;
        if (std::exchange(projectModel_, model) != model) stopTracking();
    });
    connect(&runs_, &RunListModel::updated, this, &TrainingController::updatePreview);
    connect(&runs_, &RunListModel::runEnded, this, &TrainingController::onRunEnded);
    connect(&context.modelManager, &ModelManager::previewChanged, this, [this] {
        if (context_.modelManager.isPreviewing()) showSuggestions(previewedRunPath_);
    });
    connect(&context.modelManager, &ModelManager::loadingFinished, this, &TrainingController::onModelChanged);
}

TrainOptions TrainingController::makeDefaultOptions() const {
    const Project* project = context_.workspace.session().project();
    if (project == nullptr) throw Error(tr("Open a folder of images first.").toStdString());
    return {.dataset = project->directory(),
            .runDirectory = getNextRunDirectory(project->runsDirectory()).root,
            .device = context_.modelManager.modelOptions().device};
}

std::optional<RunDirectory> TrainingController::applyContinuation(TrainOptions& options) const {
    auto run = findContinuationRun(runs_.directory(), options);
    if (run) options.start = findContinuationModel(*run).value_or("").string();
    return run;
}

void TrainingController::startRun(const TrainOptions& options) {
    Workspace& workspace = context_.workspace;
    if (workspace.session().project() != nullptr && options.dataset == workspace.session().project()->directory()) {
        const ImageListModel& images = workspace.navigator().images();
        if (images.countImages(ImageStatus::approved) + images.countImages(ImageStatus::inProgress) == 0) {
            throw Error(tr("There are no labels to learn from yet. Label a few images, then train.").toStdString());
        }
        if (!workspace.session().autoSaver().flush())
            throw Error(workspace.session().autoSaver().lastError().toStdString());
    }
    queueNewRun(options);
    launchSupervisor({options.runDirectory});
}

void TrainingController::resumeRun(const RunDirectory& run) {
    requeueRun(run);
    launchSupervisor(run);
}

void TrainingController::launchSupervisor(const RunDirectory& run) {
    try {
        startSupervisor(context_.backend.cliExecutable, run.root.parent_path());
    } catch (const Error&) {
        requestStop(run);
        throw;
    }
    const ProjectSession& session = context_.workspace.session();
    std::error_code ignoredError;
    if (session.isWritable() && equivalent(readRunRequest(run).dataset, session.project()->directory(), ignoredError))
        trackedRunPaths_.insert(run.root);
    projectModel_ = session.settings().model;
    runs_.setCurrentRun(run);
    runs_.refresh();
    emit runStarted();
}

void TrainingController::stopTracking() {
    trackedRunPaths_.clear();
    displayedRunPath_.clear();
    context_.modelManager.endPreview();
}

void TrainingController::updatePreview() {
    for (const Run& run : runs_.runs()) {
        if (!trackedRunPaths_.contains(run.directory.root) || run.report.phase != RunPhase::training) continue;
        previewedRunPath_ = run.directory.root;
        preview_.updateWeights(run);
    }
}

void TrainingController::onRunEnded(const Run& run) {
    if (trackedRunPaths_.erase(run.directory.root) == 0) return;
    // The preview stays until the adopted model replaces it, so that the suggestions do not disappear in between.
    if (run.report.phase == RunPhase::finished && run.report.bestModelTime &&
        assessRun(run.report.status) == RunAssessment::usable && context_.workspace.session().isWritable())
        return copyModel(run.directory);
    if (run.directory.root == previewedRunPath_) context_.modelManager.endPreview();
}

/// Once for each run, so that the user can return to similar objects while it trains.
void TrainingController::showSuggestions(const std::filesystem::path& runPath) {
    if (std::exchange(displayedRunPath_, runPath) != runPath)
        context_.rootWidget.findChild<PredictionController*>()->setSource(SuggestionSource::model);
}

void TrainingController::adoptModel(const RunDirectory& run) {
    if (!context_.workspace.session().isWritable())
        throw Error(tr("The project is read-only, because it is open in another window.").toStdString());
    stopTracking();
    copyModel(run);
}

void TrainingController::copyModel(const RunDirectory& run) {
    jobRunner_.enqueueJob(
        [this, run, project = *context_.workspace.session().project()](const Task&) {
            return [this, run, model = copyWeightsToProject(project, run)] {
                setProjectModel(model);
                showSuggestions(run.root);
            };
        },
        [this](const QString& reason) {
            context_.modelManager.endPreview();
            context_.host.showError(reason);
        });
}

bool TrainingController::isAdopted(const Run& run) const {
    const ProjectSession& session = context_.workspace.session();
    if (session.project() == nullptr || run.directory.root.parent_path() != runs_.directory()) return false;
    const std::filesystem::path file = session.project()->directory() / session.settings().model;
    std::error_code ignoredError;
    return file.filename().string().starts_with(run.directory.root.filename().string() + '-') &&
           last_write_time(file, ignoredError) >= run.report.bestModelTime;
}

bool TrainingController::isPreviewed(const Run& run) const {
    return context_.modelManager.isPreviewing() && run.directory.root == displayedRunPath_ &&
           isActivePhase(run.report.phase);
}

void TrainingController::setProjectModel(const std::string& model) {
    Workspace& workspace = context_.workspace;
    projectModel_ = model;
    if (!workspace.session().changeSettings([&](ProjectSettings& settings) { settings.model = model; })) return;
    pendingModelPath_ = (workspace.session().project()->directory() / model).lexically_normal();
    // The GUI reloads the model when the setting changes. Adopting the same weights again leaves the setting unchanged,
    // so set the model explicitly.
    ModelManager& modelManager = context_.modelManager;
    ModelOptions options = modelManager.modelOptions();
    if (std::exchange(options.model, pendingModelPath_.string()) != options.model) modelManager.setModel(options);
    if (!modelManager.isLoading()) modelManager.endPreview();
    if (modelManager.model() && modelManager.model()->info().file == pendingModelPath_) onModelChanged();
}

void TrainingController::onModelChanged() {
    const std::filesystem::path pendingPath = std::exchange(pendingModelPath_, {});
    if (!pendingPath.empty() && context_.modelManager.modelOptions().model == pendingPath) emit modelAdopted();
}

}  // namespace dn::ui
