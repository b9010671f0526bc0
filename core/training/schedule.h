#pragma once

#include "core/runs/recipe.h"
#include "core/runs/run_directory.h"
#include "core/training/checkpoint.h"
#include "core/training/training_clock.h"

namespace dn {

/// Maps the progress of a run to a stage and a learning rate. The progress advances by step count or by elapsed time,
/// whichever is further. The constructor's arguments must outlive it.
class Schedule {
public:
    /// A finished run that is resumed with a time limit or more steps repeats the end of its schedule.
    Schedule(const Recipe& recipe, std::size_t imageCount, const TrainingClock& clock, TrainingState& state);

    bool isComplete() const;
    int findStageIndex() const { return locateStep().first; }
    double computeLearningRate() const;

    /// Advances by one step, so that the schedule ends `reservedSeconds` before the time limit.
    void advance(double stepSeconds, double reservedSeconds);

    /// Returns true once for each of the recipe's validations.
    bool consumeDueValidation();

    /// Reduces the learning rate on a plateau, and with Recipe::endsWhenLearned ends a stage that has converged.
    void recordValidation(double meanIou, std::span<const ClassScore> classScores);

    /// Keeps an interrupted run from counting as finished.
    void reserveLastStep();

private:
    /// Returns the stage's index, and the progress within it.
    std::pair<int, double> locateStep() const;
    double getStepCount() const { return recipe_.totalSteps() * sizeFactor_ * state_.convergenceFactor; }
    bool hasConverged(std::span<const ClassScore> classScores);

    const Recipe& recipe_;
    const TrainingClock& clock_;
    TrainingState& state_;
    double sizeFactor_ = 1;
};

}  // namespace dn
