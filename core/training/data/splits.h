#pragma once

#include "core/runs/recipe.h"
#include "core/training/data/hold_out.h"

namespace dn {

/// What determines the held-out data. A checkpoint stores it, so that a resumed run holds out the same data.
struct HoldOutInputs {
    std::string datasetHash;
    TrainingHistory history;  ///< Of the weights that the run started from.
    /// Set for a checkpoint without a history, which keeps the validation images that its run.json lists.
    std::vector<std::string> validationNames;
};

struct DatasetSplits {
    ClassTable classes;
    DecodeOptions decodeOptions;
    /// The training split with all its labels, including those that are held out.
    std::vector<IndexedSample> samples;
    HoldOut holdOut;
    HoldOutInputs holdOutInputs;
    bool isHeldOut = false;  ///< The validation data were taken from `samples`, rather than from a validation split.

    /// Whether the held-out data are a significant part of any class.
    bool benefitsFromRefit() const;

    /// Returns the history of the weights after training on `holdOut.training`, or with `isRefit` on all `samples`.
    TrainingHistory getHistory(bool isRefit) const;
};

/// Opens the training split of `options`. Its samples are ordered by the hash of their names, so that any prefix is a
/// representative sample.
Dataset openTrainingSplit(const TrainOptions& options, const Task& task);

/// Indexes the training split of `options` and its validation split, or holds out data if none is specified. Throws
/// Error if the labels cannot be used for training.
DatasetSplits openSplits(const TrainOptions& options, const Recipe& recipe, const TrainingClock& clock,
                         const Task& task);

}  // namespace dn
