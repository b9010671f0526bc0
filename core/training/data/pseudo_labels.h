#pragma once

#include "core/datasets/formats/voc/voc_boxes.h"
#include "core/domain/dataset.h"
#include "core/nn/network.h"
#include "core/runs/run_directory.h"
#include "core/training/training_clock.h"

namespace dn {

/// Selects up to `maxCount` images so that all classes occur about equally often.
std::vector<BoxAnnotatedImage> selectClassBalancedImages(std::vector<BoxAnnotatedImage> images, int maxCount);

/// Returns samples whose masks the current network predicts from their boxes. The masks are cached in the run
/// directory. With a time limit it may stop early.
std::vector<Sample> createPseudoLabeledSamples(std::span<const BoxAnnotatedImage> images, const Network& network,
                                               const RunDirectory& run, const TrainingClock& clock, const Task& task);

}  // namespace dn
