#include "core/training/schedule.h"

#include "core/runs/run_score.h"

namespace dn {
namespace {

constexpr double completeProgress = 1 - 1e-9;

/// A larger dataset takes more steps to learn, up to a limit that bounds the run's duration.
double computeSizeFactor(std::size_t imageCount) {
    constexpr double baseImageCount = 50;
    return std::clamp(std::sqrt(static_cast<double>(imageCount) / baseImageCount), 1.0, 2.0);
}

}  // namespace

Schedule::Schedule(const Recipe& recipe, std::size_t imageCount, const TrainingClock& clock, TrainingState& state)
    : recipe_(recipe), clock_(clock), state_(state) {
    if (recipe.endsWhenLearned) {
        sizeFactor_ = computeSizeFactor(imageCount);
        return;
    }
    state.convergenceFactor = 1;
    if (isComplete() && (clock.isLimited() || state.step < recipe.totalSteps())) {
        const double lastStageStart = 1 - static_cast<double>(recipe.stages.back().steps) / recipe.totalSteps();
        state.progress =
            clock.isLimited() ? (lastStageStart + 1) / 2 : static_cast<double>(state.step) / recipe.totalSteps();
        state.validationCount = static_cast<int>(state.progress * recipe.validations);
    }
}

bool Schedule::isComplete() const { return state_.progress >= completeProgress; }

std::pair<int, double> Schedule::locateStep() const {
    double stepInStage = state_.progress * recipe_.totalSteps();
    int stageIndex = 0;
    while (stageIndex + 1 < std::ssize(recipe_.stages) && stepInStage >= recipe_.stages[stageIndex].steps - 1e-6)
        stepInStage -= recipe_.stages[stageIndex++].steps;
    return {stageIndex, std::max(0.0, stepInStage) / recipe_.stages[stageIndex].steps};
}

double Schedule::computeLearningRate() const {
    const auto [stageIndex, stageProgress] = locateStep();
    return recipe_.stages[stageIndex].computeLearningRate(stageProgress) * state_.plateauRateFactor;
}

void Schedule::advance(double stepSeconds, double reservedSeconds) {
    const double remainingSeconds = std::max(0.0, clock_.remaining() - reservedSeconds - stepSeconds);
    const double progressByTime = (1 - state_.progress) * stepSeconds / (remainingSeconds + stepSeconds);
    state_.progress = std::min(1.0, state_.progress + std::max(1 / getStepCount(), progressByTime));
}

bool Schedule::consumeDueValidation() {
    if (state_.progress * recipe_.validations < state_.validationCount + completeProgress) return false;
    ++state_.validationCount;
    return true;
}

void Schedule::recordValidation(double meanIou, std::span<const ClassScore> classScores) {
    if (meanIou > state_.stageBestIou) {
        state_.stageBestIou = meanIou;
        state_.plateauValidationCount = 0;
    } else if (++state_.plateauValidationCount == recipe_.stages[state_.stageIndex].patience) {
        state_.plateauRateFactor /= 10;
        state_.plateauValidationCount = 0;
    }

    const auto [stageIndex, stageProgress] = locateStep();
    if (!recipe_.endsWhenLearned || stageIndex > 0 || recipe_.stages.size() == 1 || !hasConverged(classScores)) return;
    // The later stages are shortened in proportion.
    state_.convergenceFactor = std::max(0.1, stageProgress);
    state_.progress = static_cast<double>(recipe_.stages.front().steps) / recipe_.totalSteps();
    state_.validationCount = static_cast<int>(state_.progress * recipe_.validations);
}

bool Schedule::hasConverged(std::span<const ClassScore> classScores) {
    constexpr double minGain = 0.004;
    // Below this, a plateau on a few images is more likely noise than convergence.
    constexpr double minConvergedIou = 0.85;
    if (const double score = computeSelectionScore(classScores); score >= state_.lastGainScore + minGain) {
        state_.lastGainScore = score;
        state_.lastGainStep = state_.step;
    }
    return 10 * state_.step >= 14 * state_.lastGainStep &&
           std::ranges::all_of(classScores,
                               [](const ClassScore& score) { return score.iou.value_or(1) >= minConvergedIou; });
}

void Schedule::reserveLastStep() { state_.progress = std::min(state_.progress, 1 - 1 / getStepCount()); }

}  // namespace dn
