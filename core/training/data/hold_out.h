#pragma once

#include "core/training/data/indexed_sample.h"
#include "core/training/data/training_history.h"

namespace dn {

inline constexpr int maxValidationCount = 40;

struct HoldOut {
    std::vector<IndexedSample> training;
    std::vector<IndexedSample> validation;  ///< Empty if no data can give an unbiased score.
    int bandIndex = -1;                     ///< The band that was held out of each image; -1 for whole images.
};

/// Holds out about `fraction` of `samples`, preferring earlier ones. It holds out each class if it can, never more than
/// half of a class's images, no image in `history`, and similar images only together. If no foreground can be held out
/// in this way, it holds out the same band of every image.
HoldOut holdOutSamples(const std::vector<IndexedSample>& samples, const ClassTable& classes, double fraction,
                       const TrainingHistory& history);

}  // namespace dn
