#pragma once

#include "core/nn/adapters/network_model.h"
#include "core/training/data/training_set.h"

namespace dn {

/// Returns the ModelInfo::promptGuidanceWeight that maximizes mask IoU for box prompts around labeled objects: 0,
/// unless another value is better by a margin. Uses validation images first, and at most half of the remaining time.
float tunePromptGuidanceWeight(const NetworkModel& model, const Network& network, const TrainingSet& trainingSet,
                               const TrainingClock& clock, const Task& task);

}  // namespace dn
