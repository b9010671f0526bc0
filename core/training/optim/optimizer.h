#pragma once

#include "core/nn/weights.h"
#include "core/runs/recipe.h"

namespace dn {

/// SGD with momentum as in the paper, or Muon (Jordan et al., 2024) for hidden weight matrices with AdamW for the other
/// parameters. All state is in named buffers, which a checkpoint stores with the weights.
class Optimizer : public torch::nn::Module {
public:
    static constexpr const char* averageSuffix = "/average";

    /// Optimizes the parameters of `network` that require gradients.
    Optimizer(const torch::nn::Module& network, const Recipe& recipe);

    /// Updates the parameters that have gradients. `step` is 1-based.
    void updateParameters(double learningRate, std::int64_t step);

    /// Sets the running averages of Recipe::averagesWeights to the current weights.
    void resetAverages();

    /// Exchanges the weights with their running averages, if there are any.
    void swapAverages();

private:
    enum class UpdateRule : std::uint8_t { sgd, muon, adam };
    struct ParameterState {
        UpdateRule rule;
        Tensor parameter;
        Tensor momentum;
        Tensor secondMoment;
        Tensor average;
        double rateFactor = 1;
    };

    void updateParameter(const ParameterState& state, double learningRate, std::int64_t step) const;

    std::vector<ParameterState> parameterStates_;
    double momentum_;
    double weightDecay_;
    bool updatesInParallel_;
};

/// RAII guard that gives the network its averaged weights.
class AveragedWeightsScope {
public:
    explicit AveragedWeightsScope(Optimizer& optimizer) : optimizer_(optimizer) { optimizer_.swapAverages(); }
    AveragedWeightsScope(const AveragedWeightsScope&) = delete;
    AveragedWeightsScope& operator=(const AveragedWeightsScope&) = delete;
    ~AveragedWeightsScope() { optimizer_.swapAverages(); }

private:
    Optimizer& optimizer_;
};

}  // namespace dn
