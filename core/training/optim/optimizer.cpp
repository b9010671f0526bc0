#include "core/training/optim/optimizer.h"

#include <torch/utils.h>

#include "core/domain/parallel.h"
#include "core/nn/backbones/tuned_encoder.h"
#include "core/nn/layers/layers.h"

namespace dn {
namespace {

/// Newton-Schulz iteration: keeps the singular vectors of `matrix` and sets all singular values to approximately 1.
Tensor orthogonalizeMatrix(const Tensor& matrix) {
    if (matrix.size(0) > matrix.size(1)) return orthogonalizeMatrix(matrix.t()).t();
    // Iterating on the small Gram matrix needs only two products with the wide matrix.
    const Tensor normalized = matrix / (matrix.norm() + 1e-12);
    Tensor gram = multiplyMatrices(normalized, normalized.t());
    const Tensor identity = torch::eye(gram.size(0), gram.options());
    Tensor product = identity;
    for (int iteration = 0; iteration < 5; ++iteration) {
        const Tensor factor = multiplyMatrices(gram, gram).mul_(2.0315).add_(gram, -4.7750).add_(identity, 3.4445);
        product = multiplyMatrices(factor, product);
        gram = multiplyMatrices(multiplyMatrices(factor, gram), factor);
    }
    return multiplyMatrices(product, normalized);
}

}  // namespace

Optimizer::Optimizer(const torch::nn::Module& network, const Recipe& recipe)
    : momentum_(recipe.momentum), weightDecay_(recipe.weightDecay), updatesInParallel_(recipe.isStreamed()) {
    for (const auto& item : network.named_parameters()) {
        const Tensor& parameter = item.value();
        if (!parameter.requires_grad()) continue;
        const bool isHiddenMatrix = parameter.dim() > 1 && parameter.size(0) >= 8 && parameter.size(0) <= 1024 &&
                                    !item.key().contains("classes");
        // Muon's full-rank updates and the heads' learning rate would both erase pretrained features.
        const bool isPretrained = TunedEncoder::ownsParameter(item.key());
        const UpdateRule adaptiveRule = isHiddenMatrix && !isPretrained ? UpdateRule::muon : UpdateRule::adam;
        std::string name = item.key();
        std::ranges::replace(name, '.', '/');
        ParameterState state{recipe.optimizer == OptimizerKind::sgd ? UpdateRule::sgd : adaptiveRule, parameter,
                             register_buffer(name + "/momentum", torch::zeros_like(parameter))};
        if (isPretrained) state.rateFactor = recipe.encoder.rateFactor;
        if (state.rule == UpdateRule::adam)
            state.secondMoment = register_buffer(name + "/squares", torch::zeros_like(parameter));
        if (recipe.averagesWeights) state.average = register_buffer(name + averageSuffix, parameter.detach().clone());
        updatesInParallel_ = updatesInParallel_ && parameter.is_cpu();
        parameterStates_.push_back(std::move(state));
    }
}

void Optimizer::updateParameters(double learningRate, std::int64_t step) {
    const auto updateAndAverage = [&](int index) {
        const torch::NoGradGuard noGradients;
        const ParameterState& state = parameterStates_[index];
        if (state.parameter.grad().defined()) updateParameter(state, learningRate * state.rateFactor, step);
        // The average spans about the last tenth of the steps.
        if (state.average.defined()) state.average.lerp_(state.parameter, 10.0 / (static_cast<double>(step) + 9));
    };
    parallelFor(static_cast<int>(parameterStates_.size()), updateAndAverage,
                updatesInParallel_ ? getParallelThreadCount() : 1);
}

void Optimizer::updateParameter(const ParameterState& state, double learningRate, std::int64_t step) const {
    const auto& [rule, parameter, momentum, secondMoment, average, rateFactor] = state;
    const Tensor& gradient = parameter.grad();
    if (rule == UpdateRule::sgd) {
        parameter.sub_(momentum.mul_(momentum_).add_(gradient).add_(parameter, weightDecay_), learningRate);
        return;
    }
    momentum.lerp_(gradient, 1 - momentum_);
    if (parameter.dim() > 1) parameter.mul_(1 - learningRate * weightDecay_);
    if (rule == UpdateRule::muon) {
        const Tensor direction = orthogonalizeMatrix(gradient.lerp(momentum, momentum_).flatten(1));
        // Scaled to the magnitude of Adam's updates, so that both rules can use the same learning rate.
        const double updateScale = 0.2 * std::sqrt(std::max(direction.size(0), direction.size(1)));
        parameter.sub_(direction.reshape(parameter.sizes()), learningRate * updateScale);
    } else {
        constexpr double beta2 = 0.99;
        secondMoment.lerp_(gradient.square(), 1 - beta2);
        const Tensor denominator = (secondMoment / (1 - std::pow(beta2, step))).sqrt_().add_(1e-8);
        parameter.addcdiv_(momentum, denominator, -learningRate / (1 - std::pow(momentum_, step)));
    }
}

void Optimizer::resetAverages() {
    for (const ParameterState& state : parameterStates_) {
        if (state.average.defined()) state.average.copy_(state.parameter.detach());
    }
}

void Optimizer::swapAverages() {
    const torch::NoGradGuard noGradients;
    for (const ParameterState& state : parameterStates_) {
        if (!state.average.defined()) continue;
        const Tensor weights = state.parameter.clone();
        state.parameter.copy_(state.average);
        state.average.copy_(weights);
    }
}

}  // namespace dn
