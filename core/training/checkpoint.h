#pragma once

#include "core/nn/network.h"
#include "core/runs/run_directory.h"
#include "core/training/data/splits.h"
#include "core/training/optim/optimizer.h"

namespace dn {

/// The progress of a run. The next step depends only on this state, the weights and the optimizer state.
struct TrainingState {
    std::int64_t step = 0;
    double progress = 0;  ///< Fraction of the whole schedule, in [0, 1].
    double elapsedSeconds = 0;
    int validationCount = 0;

    int stageIndex = 0;
    double stageBestIou = -1;
    int plateauValidationCount = 0;
    double plateauRateFactor = 1;

    double maxIou = -1;        ///< Highest mean IoU of all validations so far.
    double bestModelIou = -1;  ///< Mean IoU of the weights in best.safetensors.
    std::int64_t bestModelStep = 0;
    double initialIou = -1;

    /// Hash of the validation set that the scores refer to; empty in older checkpoints.
    std::string validationHash;

    HoldOutInputs holdOutInputs;
    std::int64_t refitStep = -1;  ///< The first step that trained on the held-out data; -1 if none has.

    // For Recipe::endsWhenLearned.
    double lastGainScore = -1;
    std::int64_t lastGainStep = 0;
    double convergenceFactor = 1;  ///< The fraction of the first stage that was needed.
};

/// The validation score of a model. It is stored in the model file, so both are written atomically.
struct ModelScore {
    double meanIou = 0;
    std::int64_t step = 0;
    std::string validationHash;
    std::optional<RunScore> details;
    std::size_t tileCount = SIZE_MAX;  ///< How many entries of TrainingSet::validation() it covers.
};

/// A checkpoint is also a valid model file for `--model`.
void writeCheckpoint(const std::filesystem::path& file, const Network& network, const Optimizer& optimizer,
                     const TrainingState& state, const TrainingHistory& history);

/// Throws Error if `file` exists and has another architecture or other classes than `expected`.
void requireSameModel(const std::filesystem::path& file, const ModelMetadata& expected);

TrainingState readTrainingState(const std::filesystem::path& checkpointFile);
TrainingState readCheckpoint(const std::filesystem::path& file, Network& network, Optimizer& optimizer);

/// Writes the model without optimizer or training state. With `useFp16`, tensors of rank 2 or more are stored as fp16.
void writeModel(const std::filesystem::path& file, const Network& network, const ModelMetadata& modelMetadata,
                bool useFp16, const std::optional<ModelScore>& score = {},
                const std::optional<TrainingHistory>& history = {});

/// Returns nullopt for a model or checkpoint that was written without a history.
std::optional<TrainingHistory> readTrainingHistory(const std::filesystem::path& file);

/// Returns nullopt for a model that was written without a score.
std::optional<ModelScore> readModelScore(const std::filesystem::path& file);

/// Returns the metadata of a checkpoint or model file, or nullopt if `file` does not exist.
std::optional<ModelMetadata> readSavedMetadata(const std::filesystem::path& file);

}  // namespace dn
