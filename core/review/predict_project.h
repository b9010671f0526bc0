#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/inference/segment.h"
#include "core/project/storage/project.h"

namespace dn {

struct PredictionJob {
    Project project;
    ProjectSettings settings;
    std::vector<std::string> imageNames;
    SegmentOptions options;

    /// Called on the worker thread after each image's prediction is stored, and again if its disagreement changes.
    std::function<void(const std::string& name, const PredictionScores& scores)> onStored;
};

/// Stores a prediction for each image, with its uncertainty and, for an approved image, its disagreement with the
/// labels (see selectLabelErrors). Never modifies the user's labels. Images without a prediction from this model are
/// processed first, so a restarted job repeats little work. An unreadable image is reported in a notice and skipped.
/// Returns the number of skipped images.
int predictProject(const Model& model, const PredictionJob& job, const Task& task);

}  // namespace dn
