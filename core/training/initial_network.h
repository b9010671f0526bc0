#pragma once

#include "core/nn/adapters/network_model.h"
#include "core/runs/recipe.h"
#include "core/training/data/splits.h"

namespace dn {

/// The network at the start of a run.
struct InitialNetwork {
    std::shared_ptr<Network> network;
    bool isUntrained = true;
    std::optional<std::filesystem::path> sourceFile;  ///< The model file that the weights were loaded from, if any.
};

/// Builds the architecture from `options` or `recipe` for the classes of `splits`. With Recipe::selectScaleFromLabels,
/// the working scale is derived from the labels. Loads the starting model's weights, including the classifier rows of
/// classes with matching names, and freezes the weights in Recipe::frozen.
InitialNetwork createInitialNetwork(const TrainOptions& options, const Recipe& recipe, const DatasetSplits& splits,
                                    const Task& task);

/// Returns the model file that a new run takes its weights from, or nullopt if it starts from none.
std::optional<std::filesystem::path> findInitialModelFile(const TrainOptions& options, const Recipe& recipe);

/// Disables gradients for the parameters whose names start with one of `prefixes`.
void freezeWeights(const Network& network, const std::vector<std::string>& prefixes);

}  // namespace dn
