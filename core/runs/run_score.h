#pragma once

#include <span>

#include "core/runs/run_directory.h"

namespace dn {

/// A class with a lower IoU on the held-out data counts as not learned.
inline constexpr double minLearnedIou = 0.25;

/// Returns the mean IoU of the validated classes other than the background, or nullopt if there are none.
std::optional<double> computeForegroundIou(const RunScore& score, const ClassTable& classes);

/// Returns the mean over the validated classes of IoU plus object F1, for comparing models on the same data.
double computeSelectionScore(std::span<const ClassScore> classScores);

/// Whether the run has a score, and none of its validated foreground classes was learned.
bool hasLearnedNothing(const RunStatus& status);

/// A run's score as text, for the command line and the GUI.
struct RunScoreReport {
    Message summary;
    std::vector<Message> classLines;  ///< One for each validated foreground class.
    std::vector<Message> advice;      ///< One for each class that was not learned or not validated.
};

RunScoreReport describeRunScore(const RunStatus& status);

/// Returns the weights that a later run should start from, or nullopt if the run has none. They are those from before
/// the refit if there was one, so that the later run can hold out the same images.
std::optional<std::filesystem::path> findContinuationModel(const RunDirectory& run);

}  // namespace dn
