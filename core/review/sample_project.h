#pragma once

#include <filesystem>

#include "core/domain/dataset.h"
#include "core/domain/task.h"

namespace dn {

inline constexpr int sampleImageCount = 30;
inline constexpr int sampleApprovedImageCount = 10;

/// The approved image whose largest berry is deliberately labeled as a leaf, to demonstrate the review queue.
inline constexpr int sampleMislabeledImageIndex = 6;

struct SampleScene {
    Image image;
    Labels labels;  ///< Ground truth: background (0), berry (1) and leaf (2).
};

/// Renders berries and leaves on stony ground. Some unapproved scenes have dim lighting and unripe berries, to produce
/// high uncertainty.
SampleScene drawSampleScene(int index);

/// Writes the scenes as a project, with the first sampleApprovedImageCount approved. Throws Error if `directory` exists
/// and is not empty.
void makeSampleProject(const std::filesystem::path& directory, const Task& task);

}  // namespace dn
