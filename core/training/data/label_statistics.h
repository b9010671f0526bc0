#pragma once

#include <span>

#include "core/domain/dataset.h"
#include "core/domain/task.h"
#include "core/domain/tiling.h"

namespace dn {

/// Properties of the labels that determine a model's head and working scale.
struct LabelStatistics {
    WorkingScale scale;
    bool hasSmallObjects = false;  ///< The labels are of small or thin objects rather than of scenes.
    bool hasInstances = false;
};

/// Measures the labels of the first few samples. Unreadable samples are skipped; TrainingSet reports them.
LabelStatistics computeLabelStatistics(std::span<const Sample> samples, const ClassTable& classes, const Task& task);

}  // namespace dn
