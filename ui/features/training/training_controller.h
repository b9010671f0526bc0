#pragma once

#include <QObject>
#include <set>

#include "ui/features/training/run_preview.h"

namespace dn::ui {

struct FeatureContext;

/// Starts and resumes runs, and adopts their weights as the project's model. A run on the project that was started or
/// resumed here is tracked: its weights are previewed while it trains, and adopted if it finishes with a usable model.
/// This class has no widgets. Its methods throw Error on failure.
class TrainingController : public QObject {
    Q_OBJECT

public:
    explicit TrainingController(const FeatureContext& context);

    RunListModel& runs() { return runs_; }

    /// Returns options that train the default recipe on the open project, with the next run directory as output.
    TrainOptions makeDefaultOptions() const;

    /// Makes `options` start from what the latest usable run with the same setup learned. Returns that run, if any.
    std::optional<RunDirectory> applyContinuation(TrainOptions& options) const;

    /// Saves the labels, and queues the run.
    void startRun(const TrainOptions& options);
    void resumeRun(const RunDirectory& run);

    /// Makes the run's best weights the project's model, in the background.
    void adoptModel(const RunDirectory& run);

    /// Whether the project's model is a copy of the run's current best weights.
    bool isAdopted(const Run& run) const;

    /// Whether the suggestions come from the weights of the active `run`.
    bool isPreviewed(const Run& run) const;

signals:
    void runStarted();
    /// Emitted when the adopted model has loaded.
    void modelAdopted();

private:
    void launchSupervisor(const RunDirectory& run);
    void stopTracking();
    void updatePreview();
    void onRunEnded(const Run& run);
    void showSuggestions(const std::filesystem::path& runPath);
    void copyModel(const RunDirectory& run);
    void setProjectModel(const std::string& model);
    void onModelChanged();

    const FeatureContext& context_;
    RunListModel runs_;
    std::set<std::filesystem::path> trackedRunPaths_;
    std::filesystem::path previewedRunPath_;
    std::filesystem::path displayedRunPath_;  ///< The last run for which the suggestion source was set to the model.
    std::string projectModel_;                ///< The last known value of ProjectSettings::model.
    RunPreview preview_;
    std::filesystem::path pendingModelPath_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
