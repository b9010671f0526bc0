#pragma once

#include "core/training/checkpoint.h"
#include "core/training/run_control.h"
#include "core/training/stage_preparer.h"
#include "core/training/validation/validation.h"

namespace dn {

/// Validates the weights, and keeps best.safetensors and the run's scores consistent with each other. The constructor's
/// arguments must outlive it.
class ModelSelector {
public:
    ModelSelector(const StagePreparer& setup, RunControl& control, TrainingState& state);

    /// After a resume, updates the scores to those of best.safetensors on the current validation set. Returns the
    /// result if that took a validation.
    std::optional<ValidationResult> restoreScores();

    enum class Occasion : std::uint8_t { intermediate, beforeRefit, final };

    /// Validates the network's weights if possible, and writes them to best.safetensors unless they score lower than
    /// earlier ones. The result's row has no mean IoU if nothing was validated.
    ValidationResult validateAndSave(Occasion occasion);

    /// Writes the network's weights to best.safetensors without a validation.
    void saveUnvalidated();

    /// Writes the network's weights to `file` without a score.
    void writeSnapshot(const std::filesystem::path& file) const;

private:
    void adoptScore(const ValidationResult& result);
    void writeWithScore(const std::filesystem::path& file) const;
    TrainingHistory getHistory() const { return setup_.splits.getHistory(state_.refitStep >= 0); }

    const StagePreparer& setup_;
    RunControl& control_;
    TrainingState& state_;
    std::string validationHash_;
    ModelMetadata metadata_;           ///< With the settings that the last validation tuned.
    std::optional<ModelScore> score_;  ///< Of best.safetensors.
};

}  // namespace dn
