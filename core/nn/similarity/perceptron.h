#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/nn/runtime.h"

namespace dn {

/// Rows of CellInputs with their targets. `weight` is the group's relative frequency in training, whatever its size.
struct SampleGroup {
    Tensor inputs;
    Tensor targets;
    double weight = 1;
};

struct PerceptronTraining {
    int stepCount = 0;
    double learningRate = 0.02;
    double inputNoise = 0.2;  ///< Standard deviation, for all channels but those of `colorJitter`.
    double colorJitter = 0;   ///< Standard deviation of the random offsets of brightness, color and contrast.
    /// The fraction of samples whose principal components are zeroed, so that the filter responses suffice.
    double componentDropout = 0.3;
    /// Returns the gradient of each sample's loss with respect to its outputs.
    std::function<Tensor(const Tensor& outputs, const Tensor& targets)> computeGradient;
};

/// A classifier of cells with two hidden layers, small enough to train in a tenth of a second. Deterministic.
class Perceptron {
public:
    /// The principal components have no effect until they occur in training.
    Perceptron(std::int64_t inputCount, std::int64_t outputCount);

    Tensor predict(const Tensor& inputs) const;

    /// Returns a copy that was trained further with AdamW. At least one group must have samples and a weight.
    Perceptron train(std::span<const SampleGroup> groups, const PerceptronTraining& training, const Task& task) const;

private:
    std::vector<std::int64_t> widths_;
    Tensor parameters_;  ///< Each layer's weights and bias, concatenated. Never modified once constructed or trained.
};

}  // namespace dn
