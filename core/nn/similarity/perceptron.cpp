#include "core/nn/similarity/perceptron.h"

#include <ATen/CPUGeneratorImpl.h>

#include <ranges>

#include "core/nn/similarity/cell_inputs.h"

namespace dn {
namespace {

constexpr std::int64_t perceptronBatchSize = 512;

struct DenseLayer {
    Tensor weight;  ///< [inputs, outputs]
    Tensor bias;
};

/// Returns views of `parameters`.
std::vector<DenseLayer> splitIntoLayers(const Tensor& parameters, std::span<const std::int64_t> widths) {
    std::vector<DenseLayer> layers;
    std::int64_t offset = 0;
    for (const auto [inputCount, outputCount] : widths | std::views::pairwise) {
        const Tensor block = parameters.narrow(0, offset, (inputCount + 1) * outputCount).view({-1, outputCount});
        layers.push_back({block.slice(0, 0, inputCount), block[inputCount]});
        offset += block.numel();
    }
    return layers;
}

/// Returns `inputs`, followed by each layer's output.
std::vector<Tensor> computeActivations(std::span<const DenseLayer> layers, const Tensor& inputs) {
    std::vector<Tensor> activations{inputs};
    for (const DenseLayer& layer : layers) {
        activations.push_back(layer.bias.addmm(activations.back(), layer.weight));
        if (&layer != &layers.back()) activations.back().relu_();
    }
    return activations;
}

/// Written out because autograd's overhead per step would exceed the arithmetic.
void backpropagate(std::span<const DenseLayer> layers, std::span<const Tensor> activations, Tensor outputGradient,
                   std::span<DenseLayer> gradients) {
    for (auto index = std::ssize(layers) - 1; index >= 0; --index) {
        torch::mm_out(gradients[index].weight, activations[index].t(), outputGradient);
        torch::sum_out(gradients[index].bias, outputGradient, 0);
        if (index > 0)
            outputGradient =
                torch::threshold_backward(outputGradient.mm(layers[index].weight.t()), activations[index], 0);
    }
}

/// Returns about `count` samples in random order, drawn with replacement according to the groups' weights.
SampleGroup drawSamples(std::span<const SampleGroup> groups, std::int64_t count, const at::Generator& generator) {
    auto usable = groups | std::views::filter([](const SampleGroup& group) { return group.inputs.size(0) > 0; });
    const double weightSum =
        std::ranges::fold_left(usable | std::views::transform(&SampleGroup::weight), 0.0, std::plus());
    std::vector<Tensor> inputs;
    std::vector<Tensor> targets;
    for (const SampleGroup& group : usable) {
        const auto drawCount =
            static_cast<std::int64_t>(std::ceil(static_cast<double>(count) * group.weight / weightSum));
        const Tensor rows = torch::randint(group.inputs.size(0), {drawCount}, generator, torch::kLong);
        inputs.push_back(group.inputs.index_select(0, rows));
        targets.push_back(group.targets.index_select(0, rows));
    }
    const Tensor allInputs = torch::cat(inputs);
    const Tensor order = torch::randperm(allInputs.size(0), generator, torch::kLong);
    return {allInputs.index_select(0, order), torch::cat(targets).index_select(0, order)};
}

void augmentInputs(const Tensor& inputs, const PerceptronTraining& training, const at::Generator& generator) {
    constexpr std::int64_t noiseRowCount = 4096;  // Drawing rows from a table is faster than generating them all.
    const Tensor noise = torch::randn({noiseRowCount, inputs.size(1)}, generator);
    noise.select(1, 1).copy_(noise.select(1, 0));  // The two brightness channels change together.
    noise.slice(1, 0, absoluteFilterCount).mul_(training.colorJitter);
    noise.slice(1, absoluteFilterCount).mul_(training.inputNoise);
    inputs.add_(noise.index_select(0, torch::randint(noiseRowCount, {inputs.size(0)}, generator, torch::kLong)));
    inputs.slice(1, firstComponentChannel)
        .mul_(torch::rand({inputs.size(0), 1}, generator) >= training.componentDropout);
}

class AdamW {
public:
    explicit AdamW(const Tensor& parameters)
        : parameters_(parameters),
          firstMoment_(torch::zeros_like(parameters)),
          secondMoment_(torch::zeros_like(parameters)) {}

    void updateParameters(const Tensor& gradient, double learningRate) {
        constexpr double beta1 = 0.9;
        constexpr double beta2 = 0.99;
        constexpr double weightDecay = 0.05;
        ++stepCount_;
        firstMoment_.lerp_(gradient, 1 - beta1);
        secondMoment_.lerp_(gradient * gradient, 1 - beta2);
        const double biasCorrection = std::sqrt(1 - std::pow(beta2, stepCount_)) / (1 - std::pow(beta1, stepCount_));
        parameters_.mul_(1 - learningRate * weightDecay)
            .addcdiv_(firstMoment_, secondMoment_.sqrt().add_(1e-6), -learningRate * biasCorrection);
    }

private:
    Tensor parameters_;
    Tensor firstMoment_;
    Tensor secondMoment_;
    int stepCount_ = 0;
};

}  // namespace

Perceptron::Perceptron(std::int64_t inputCount, std::int64_t outputCount) : widths_{inputCount, 48, 24, outputCount} {
    std::int64_t parameterCount = 0;
    for (const auto [inputs, outputs] : widths_ | std::views::pairwise) parameterCount += (inputs + 1) * outputs;
    parameters_ = torch::zeros({parameterCount});
    const auto generator = at::detail::createCPUGenerator(0);
    const std::vector<DenseLayer> layers = splitIntoLayers(parameters_, widths_);
    for (const DenseLayer& layer : layers) {
        const double bound = 1 / std::sqrt(static_cast<double>(layer.weight.size(0)));
        layer.weight.uniform_(-bound, bound, generator);
    }
    layers.front().weight.slice(0, firstComponentChannel).zero_();
}

Tensor Perceptron::predict(const Tensor& inputs) const {
    return computeActivations(splitIntoLayers(parameters_, widths_), inputs).back();
}

Perceptron Perceptron::train(std::span<const SampleGroup> groups, const PerceptronTraining& training,
                             const Task& task) const {
    constexpr double warmUpSteps = 5;
    const auto generator = at::detail::createCPUGenerator(0);
    const SampleGroup samples = drawSamples(groups, training.stepCount * perceptronBatchSize, generator);
    augmentInputs(samples.inputs, training, generator);

    Perceptron trained = *this;
    trained.parameters_ = parameters_.clone();
    const Tensor gradient = torch::zeros_like(parameters_);
    const std::vector<DenseLayer> layers = splitIntoLayers(trained.parameters_, widths_);
    std::vector<DenseLayer> layerGradients = splitIntoLayers(gradient, widths_);
    AdamW optimizer(trained.parameters_);
    for (int step = 0; step < training.stepCount; ++step) {
        task.throwIfStopped();
        const auto getBatch = [step](const Tensor& rows) {
            return rows.narrow(0, step * perceptronBatchSize, perceptronBatchSize);
        };
        const std::vector<Tensor> activations = computeActivations(layers, getBatch(samples.inputs));
        backpropagate(layers, activations, training.computeGradient(activations.back(), getBatch(samples.targets)),
                      layerGradients);
        const double schedule = std::min((step + 1) / warmUpSteps, 1 - static_cast<double>(step) / training.stepCount);
        optimizer.updateParameters(gradient, training.learningRate * schedule);
    }
    return trained;
}

}  // namespace dn
