#pragma once

#include <span>
#include <vector>

#include "core/inference/pipeline.h"

// A model that resizes a large image to one window misses objects of a few tokens. This second pass segments zoomed
// windows where the first left weak evidence, at a bounded cost of under twice that pass.
namespace dn {

/// A zoomed window in which objects were found.
struct ZoomedWindow {
    Box window;
    std::shared_ptr<const ScoreMap> probabilities;
    std::vector<ObjectSeed> components;  ///< The accepted connected components, in image coordinates.
    std::vector<ObjectSeed> instances;   ///< Their division by boxes, if that was requested.
};

/// Returns whether the model, the options and the image size of `pipeline` call for searchZoomedWindows.
bool needsZoomSearch(const Pipeline& pipeline);

/// `pipeline` is that of `model` for the whole image. `separateObjects` fills ZoomedWindow::instances.
std::vector<ZoomedWindow> searchZoomedWindows(const Model& model, Pipeline& pipeline, bool separateObjects,
                                              const Task& task);

/// Draws the accepted objects into the image's `labels`, and prepends their seeds to `seeds`. A coarse prediction that
/// they overlap is replaced entirely, unless it extends beyond the window.
void mergeZoomedWindows(std::span<const ZoomedWindow> windows, const ClassTable& classes, LabelMap& labels,
                        std::vector<ObjectSeed>& seeds);

}  // namespace dn
