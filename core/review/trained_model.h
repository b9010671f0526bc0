#pragma once

#include <optional>
#include <string>

#include "core/project/storage/project.h"
#include "core/runs/run_directory.h"
#include "core/runs/train_options.h"

namespace dn {

/// Returns a run's validation images with their current labels. Images that no longer exist are omitted.
Dataset openValidationDataset(const RunDirectory& run, const Task& task);

enum class RunAssessment : std::uint8_t { usable, learnedNothing, belowStartingModel };

/// A run without a score counts as usable.
RunAssessment assessRun(const RunStatus& status);

/// Returns the latest usable run in `runsDirectory` that has ended, with the dataset, recipe and architecture of
/// `options`. It has a continuation model.
std::optional<RunDirectory> findContinuationRun(const std::filesystem::path& runsDirectory,
                                                const TrainOptions& options);

/// Copies a run's best weights into the project, where resuming or deleting the run cannot change them.
/// Returns the value for ProjectSettings::model.
std::string copyWeightsToProject(const Project& project, const RunDirectory& run);

}  // namespace dn
