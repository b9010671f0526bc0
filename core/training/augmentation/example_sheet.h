#pragma once

#include "core/training/augmentation/example_sampler.h"

namespace dn {

/// Renders a grid of a stage's augmented examples, each next to its label map.
Image renderExampleSheet(const ExampleSampler& sampler, const TrainingStage& stage, const ClassTable& classes,
                         RandomStream rng);

}  // namespace dn
