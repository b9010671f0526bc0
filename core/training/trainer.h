#pragma once

#include "core/runs/run_files.h"
#include "core/training/schedule.h"
#include "core/training/validation/model_selector.h"

namespace dn {

/// The training loop: steps, validations and checkpoints. The constructor's arguments must outlive it.
class Trainer {
public:
    /// Resumes from the run's checkpoint if one exists.
    Trainer(StagePreparer& setup, RunControl& control, ProcessGroup& processGroup);

    bool isAtStart() const { return state_.step == 0; }
    void setInitialScore(double meanIou) { state_.initialIou = meanIou; }

    /// Returns false if a stop request ended the run before the end of the schedule.
    bool run();

private:
    void runSchedule();
    void updateStage();
    void runStep();
    double estimateFinalSeconds() const;
    void logLoss();
    void validateAndSave(ModelSelector::Occasion occasion);
    void logValidation(ValidationResult result);
    void writeStageModel() const;
    void saveCheckpoint();
    void publishStatus();
    const std::string& getStageName() const;
    double getTotalSeconds() const { return secondsBeforeResume_ + control_.clock().elapsed(); }

    StagePreparer& setup_;
    Network& network_;
    const Recipe& recipe_;
    RunControl& control_;
    ProcessGroup& processGroup_;
    Optimizer optimizer_;
    GradientComputer gradientComputer_;
    TrainingState state_;
    Schedule schedule_;
    ModelSelector modelSelector_;
    MetricsWriter metrics_;

    double learningRate_ = 0;
    double secondsBeforeResume_ = 0;
    double progressAtStart_ = 0;
    double elapsedAtStart_ = 0;
    double lastValidationSeconds_ = 0;  ///< Duration of the most recent validation.
    double totalValidationSeconds_ = 0;
    double nextCheckpointTime_ = 0;

    /// Totals since the last logged loss row.
    struct LogInterval {
        Tensor lossSum;
        int stepCount = 0;
        int exampleCount = 0;
        double seconds = 0;
    } logInterval_;
};

}  // namespace dn
