#pragma once

#include "core/inference/encoded_image.h"
#include "core/nn/adapters/network_model.h"
#include "core/runs/run_directory.h"
#include "core/training/data/training_set.h"

namespace dn {

/// A model's result on the validation images.
struct ValidationResult {
    MetricRow row;           ///< The scores; empty if the time limit expired before any image was scored.
    ModelMetadata metadata;  ///< Includes the ensemble weight and CRF setting that produced the scores.
    std::vector<ClassScore> classScores;
    std::vector<LabelMap> previews;
    std::size_t tileCount = 0;  ///< How many entries of TrainingSet::validation() were scored.
    /// False if the time limit ended the validation early; the score is then not comparable.
    bool isComplete = false;
};

/// Returns a frozen copy of the current weights for inference. `network` remains trainable.
NetworkModel makeInferenceCopy(const Network& network, const Task& task);

/// Encodes the image with `model` at the working scale of `network`.
EncodedImage encodeTrainingImage(const NetworkModel& model, const Network& network, const TrainingImage& image,
                                 const std::shared_ptr<const DecodedTile>& tile, const Task& task);

struct ValidationOptions {
    /// Searches the ensemble weight, the CRF setting and the prompt guidance weight. Otherwise the metadata's ensemble
    /// weight applies, without the CRF.
    bool shouldTune = false;
    bool isLast = false;  ///< Scores objects even if that requires scoring boxes.
};

/// Scores the current weights with the same pipeline as `segment`, without modifying `network`.
ValidationResult validateNetwork(const Network& network, const TrainingSet& trainingSet,
                                 const ValidationOptions& options, const TrainingClock& clock, const Task& task);

/// Scores a model that this run saved earlier, with its stored box weight. With `isTuned`, also uses its stored CRF
/// setting.
ValidationResult validateSavedModel(const NetworkModel& model, const Network& network, const TrainingSet& trainingSet,
                                    bool isTuned, const TrainingClock& clock, const Task& task);

/// Returns the mean IoU of `model` on the validation images. Returns nullopt if it lacks one of their classes, has a
/// different zoom from `network`, or needs more than 10% of the time limit.
std::optional<double> evaluateBaselineModel(const NetworkModel& model, const Network& network, TrainingSet& trainingSet,
                                            const TrainingClock& clock, const Task& task);

/// Writes the input images and ground truth for ValidationResult::previews. Removes the predictions for an image that
/// has changed since the previous call.
void writePreviewImages(const RunDirectory& run, const TrainingSet& trainingSet);

}  // namespace dn
