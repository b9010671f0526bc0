#include "core/training/trainer.h"

#include <bit>
#include <format>

#include "core/domain/tr.h"
#include "core/io/image_file.h"

namespace dn {
namespace {

using Occasion = ModelSelector::Occasion;

TrainingState loadTrainingState(const RunDirectory& run, Network& network, Optimizer& optimizer) {
    return std::filesystem::exists(run.checkpointFile()) ? readCheckpoint(run.checkpointFile(), network, optimizer)
                                                         : TrainingState();
}

std::optional<double> toOptionalScore(double meanIou) { return meanIou < 0 ? std::nullopt : std::optional(meanIou); }

}  // namespace

Trainer::Trainer(StagePreparer& setup, RunControl& control, ProcessGroup& processGroup)
    : setup_(setup),
      network_(setup.network),
      recipe_(setup.recipe),
      control_(control),
      processGroup_(processGroup),
      optimizer_(network_, recipe_),
      gradientComputer_(network_, setup.sampler, recipe_),
      state_(loadTrainingState(control.directory(), network_, optimizer_)),
      schedule_(recipe_, setup.splits.samples.size(), control.clock(), state_),
      modelSelector_(setup, control, state_),
      metrics_(control.directory(), isAtStart() ? std::nullopt : std::optional(state_.step)),
      secondsBeforeResume_(state_.elapsedSeconds) {}

bool Trainer::run() {
    const RunDirectory& run = control_.directory();
    if (!isAtStart()) {
        const double startTime = control_.clock().elapsed();
        if (auto result = modelSelector_.restoreScores()) logValidation(std::move(*result));
        totalValidationSeconds_ += control_.clock().elapsed() - startTime;
    }
    // Changed data have a new held-out part, which the weights have not trained on.
    if (state_.holdOutInputs.datasetHash != setup_.splits.holdOutInputs.datasetHash) state_.refitStep = -1;
    state_.holdOutInputs = setup_.splits.holdOutInputs;
    progressAtStart_ = state_.progress;
    elapsedAtStart_ = control_.clock().elapsed();
    if (schedule_.isComplete()) {
        control_.task().reportNotice(
            i18n::tr("the run has already finished its {} steps, so nothing was trained; to train "
                     "further, pass a larger --steps or a --time-limit",
                     state_.step));
        if (!exists(run.bestModelFile())) validateAndSave(Occasion::final);
        publishStatus();
        return true;
    }
    processGroup_.broadcastCommand({StepCommand::Kind::begin});
    processGroup_.broadcastState(network_, optimizer_);
    try {
        runSchedule();
    } catch (const Cancelled&) {
        if (!exists(run.bestModelFile())) modelSelector_.writeSnapshot(run.bestModelFile());
        schedule_.reserveLastStep();
        saveCheckpoint();
        return false;
    }
    saveCheckpoint();
    return true;
}

void Trainer::runSchedule() {
    const TrainingClock& clock = control_.clock();
    network_.train();
    while (true) {
        control_.handleRequests();
        updateStage();
        runStep();
        if (logInterval_.seconds >= 0.5) logLoss();
        if (schedule_.isComplete()) break;
        // With a time limit, intermediate validations are skipped once they have taken 6% of the elapsed time.
        if (schedule_.consumeDueValidation() &&
            (!clock.isLimited() || totalValidationSeconds_ < 0.06 * clock.elapsed())) {
            validateAndSave(Occasion::intermediate);
        } else if (recipe_.isStreamed() && state_.bestModelIou < 0 && state_.step >= 16 &&
                   std::has_single_bit(static_cast<std::uint64_t>(state_.step))) {
            // The GUI shows suggestions from these weights until the first validation.
            const AveragedWeightsScope averagedWeights(optimizer_);
            modelSelector_.saveUnvalidated();
            nextCheckpointTime_ = 0;
        }
        if (clock.elapsed() >= nextCheckpointTime_) saveCheckpoint();
    }
    validateAndSave(Occasion::final);
    writeStageModel();
}

void Trainer::updateStage() {
    const int stageIndex = schedule_.findStageIndex();
    if (state_.refitStep < 0 && recipe_.stages[stageIndex].isRefit && setup_.splits.benefitsFromRefit()) {
        validateAndSave(Occasion::beforeRefit);
        state_.refitStep = state_.step;
    }
    if (stageIndex != state_.stageIndex) {
        logLoss();
        if (stageIndex > state_.stageIndex) writeStageModel();
        state_.stageIndex = stageIndex;
        state_.stageBestIou = -1;
        state_.plateauValidationCount = 0;
        state_.plateauRateFactor = 1;
    }
    setup_.prepareStages(stageIndex, gradientComputer_);
    learningRate_ = schedule_.computeLearningRate();
}

void Trainer::runStep() {
    const double startTime = control_.clock().elapsed();
    const StepCommand command = processGroup_.broadcastCommand(
        {StepCommand::Kind::step, state_.stageIndex, state_.step, learningRate_, state_.refitStep});
    const TrainingStage stage = setup_.prepareStep(command, gradientComputer_);
    const Tensor loss = processGroup_.computeStep(gradientComputer_, stage, command);
    optimizer_.updateParameters(learningRate_, ++state_.step);
    const double stepSeconds = control_.clock().elapsed() - startTime;
    logInterval_ = {logInterval_.stepCount == 0 ? loss : logInterval_.lossSum + loss, logInterval_.stepCount + 1,
                    logInterval_.exampleCount + stage.objects + stage.proposals + stage.regions + stage.layouts,
                    logInterval_.seconds + stepSeconds};
    schedule_.advance(stepSeconds, estimateFinalSeconds());
}

double Trainer::estimateFinalSeconds() const {
    // A refit ends without a validation, but its last step may encode views, and the weights are then saved.
    if (state_.refitStep >= 0) return std::min(1.5, control_.clock().limit() / 20);
    // The final validation takes longer, since it also tunes the CRF, the ensemble weight and the prompt guidance.
    const double limit = control_.clock().limit();
    const double tuningSeconds = recipe_.shouldTuneEnsemble ? std::min(3.0, limit / 40) : 0;
    const double validationFactor = recipe_.isStreamed() ? 8 : 2.2;  // Streamed runs score boxes only at the end.
    return lastValidationSeconds_ > 0 ? std::min(validationFactor * lastValidationSeconds_ + tuningSeconds, limit / 5)
                                      : std::min(10.0, limit / 10);
}

const std::string& Trainer::getStageName() const {
    return recipe_.stages[std::min<std::size_t>(state_.stageIndex, recipe_.stages.size() - 1)].name;
}

/// Saves the weights at the end of a stage, so that each stage's contribution can be measured.
void Trainer::writeStageModel() const {
    if (recipe_.stages.size() == 1) return;
    modelSelector_.writeSnapshot(control_.directory().stagesDirectory() /
                                 std::filesystem::path(getStageName() + ".safetensors").filename());
}

void Trainer::logLoss() {
    if (logInterval_.stepCount == 0) return;
    const LogInterval interval = std::exchange(logInterval_, {});
    const double loss = interval.lossSum.item<double>() / interval.stepCount;
    if (!std::isfinite(loss)) {
        throw Error(
            i18n::tr("the loss was no longer finite by step {}, at a learning rate of {:.3g}; try a lower learning "
                     "rate. The last valid checkpoint is retained",
                     state_.step, learningRate_));
    }
    metrics_.append({.step = state_.step,
                     .stage = getStageName(),
                     .seconds = getTotalSeconds(),
                     .loss = loss,
                     .learningRate = learningRate_,
                     .examplesPerSecond = interval.exampleCount / interval.seconds});
    control_.status().message = i18n::tr("{}: step {}, loss {:.3f}", getStageName(), state_.step, loss);
    publishStatus();
}

void Trainer::validateAndSave(Occasion occasion) {
    logLoss();
    const double startTime = control_.clock().elapsed();
    const AveragedWeightsScope averagedWeights(optimizer_);
    ValidationResult result = modelSelector_.validateAndSave(occasion);
    // The checkpoint records the best step, so it is saved next.
    if (state_.bestModelStep == state_.step) nextCheckpointTime_ = 0;
    if (result.row.meanIou) {
        if (occasion == Occasion::intermediate) schedule_.recordValidation(*result.row.meanIou, result.classScores);
        logValidation(std::move(result));
    }
    lastValidationSeconds_ = control_.clock().elapsed() - startTime;
    totalValidationSeconds_ += lastValidationSeconds_;
    publishStatus();
}

void Trainer::logValidation(ValidationResult result) {
    for (std::size_t index = 0; index < result.previews.size(); ++index) {
        writeLabelMap(control_.directory().previewsDirectory() / std::format("{}-{}.png", index, state_.step),
                      result.previews[index], network_.metadata().classes);
    }
    result.row.step = state_.step;
    result.row.stage = getStageName();
    result.row.seconds = getTotalSeconds();
    metrics_.append(result.row);
}

void Trainer::saveCheckpoint() {
    logLoss();
    const double startTime = control_.clock().elapsed();
    state_.elapsedSeconds = getTotalSeconds();
    writeCheckpoint(control_.directory().checkpointFile(), network_, optimizer_, state_,
                    setup_.splits.getHistory(state_.refitStep >= 0));
    // At least 5 s between checkpoints, and at most 2% of the time spent writing them.
    nextCheckpointTime_ = control_.clock().elapsed() + std::max(5.0, 50 * (control_.clock().elapsed() - startTime));
}

void Trainer::publishStatus() {
    const TrainingClock& clock = control_.clock();
    RunStatus& status = control_.status();
    status.state = RunState::training;
    status.progress = state_.progress;
    const double secondsPerUnitProgress =
        (clock.elapsed() - elapsedAtStart_) / std::max(1e-9, state_.progress - progressAtStart_);
    status.secondsLeft = std::max(0.0, std::min(clock.remaining(), secondsPerUnitProgress * (1 - state_.progress)));
    status.bestStep = state_.bestModelStep;
    status.bestMeanIou = toOptionalScore(state_.bestModelIou);
    status.startMeanIou = toOptionalScore(state_.initialIou);
    control_.publishStatus();
}

}  // namespace dn
