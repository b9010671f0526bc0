#include "core/training/optim/gradient_computer.h"

#include <ATen/Context.h>
#include <torch/csrc/autograd/autograd.h>

#include "core/domain/parallel.h"
#include "core/domain/tr.h"
#include "core/nn/layers/thread_generator.h"
#include "core/training/augmentation/click_simulation.h"
#include "core/training/optim/losses.h"

namespace dn {
namespace {

/// Batch norm on 1×1 maps needs two examples.
constexpr int minMicroBatchSize = 2;

template <class Example>
Tensor stackExampleField(std::span<const Example> batch, Tensor Example::* member) {
    // torch::stack rejects fp16 tokens under bf16 autocast.
    const c10::impl::ExcludeDispatchKeyGuard disableAutocast(c10::autocast_dispatch_keyset);
    std::vector<Tensor> tensors;
    tensors.reserve(batch.size());
    for (const Example& example : batch) tensors.push_back(example.*member);
    return tensors.front().defined() ? torch::stack(tensors) : Tensor();
}

}  // namespace

GradientComputer::GradientComputer(Network& network, const ExampleSampler& sampler, const Recipe& recipe)
    : network_(network),
      loader_(sampler),
      recipe_(recipe),
      maxMicroBatchSize_(network.runtime().device.is_cpu() ? 8 : 128) {
    if (recipe.microBatchSize > 0) maxMicroBatchSize_ = recipe.microBatchSize;
}

Tensor GradientComputer::computeGradients(const TrainingStage& stage, const RandomStream& rng,
                                          const std::optional<RandomStream>& nextRng) {
    while (true) {
        try {
            const StepBatch stepBatch = loader_.loadBatch(stage, rng);
            if (nextRng && !network_.runtime().device.is_cpu()) loader_.prefetchBatch(stage, *nextRng);
            const std::vector<LossFunction> microBatches = splitIntoMicroBatches(stepBatch, stage.clickRounds);
            network_.zero_grad();
            // Networks without a backbone have batch norm, whose running statistics cannot be updated concurrently.
            const bool isParallel =
                recipe_.isStreamed() && network_.runtime().device.is_cpu() && network_.backbone() != nullptr;
            return isParallel ? accumulateGradientsInParallel(microBatches, rng)
                              : accumulateGradients(microBatches, rng);
        } catch (const c10::OutOfMemoryError&) {
            if (maxMicroBatchSize_ <= minMicroBatchSize)
                throw Error(
                    i18n::tr("the GPU is out of memory at the minimum micro-batch size of {}", minMicroBatchSize));
            maxMicroBatchSize_ = std::max(minMicroBatchSize, maxMicroBatchSize_ / 2);
        }
    }
}

std::vector<GradientComputer::LossFunction> GradientComputer::splitIntoMicroBatches(const StepBatch& stepBatch,
                                                                                    int clickRounds) const {
    std::vector<LossFunction> microBatches;
    const auto addMicroBatches = [&](const auto& batch, int maxSize, const auto& computeLoss) {
        const auto exampleCount = static_cast<int>(batch.size());
        const int microBatchCount =
            std::min((exampleCount + maxSize - 1) / maxSize,
                     maxSize == 1 ? exampleCount : std::max(1, exampleCount / minMicroBatchSize));
        for (int microBatchIndex = 0, offset = 0; microBatchIndex < microBatchCount; ++microBatchIndex) {
            const auto microBatch =
                std::span(batch).subspan(offset, (exampleCount + microBatchIndex) / microBatchCount);
            microBatches.emplace_back([this, computeLoss, microBatch, exampleCount](RandomStream& rng) {
                const PrecisionScope precision(network_.runtime());
                return computeLoss(microBatch, rng) * std::ssize(microBatch) / exampleCount;
            });
            offset += static_cast<int>(microBatch.size());
        }
    };

    const bool trainObjectClasses = recipe_.objectClasses || !network_.capabilities().supportsPrompts;
    addMicroBatches(stepBatch.objects, maxMicroBatchSize_, [=, this](auto microBatch, RandomStream& rng) {
        return computeBoxLoss(microBatch, trainObjectClasses, clickRounds, rng);
    });
    addMicroBatches(stepBatch.proposals, maxMicroBatchSize_,
                    [this](auto microBatch, RandomStream& rng) { return computeBoxLoss(microBatch, true, 0, rng); });
    addMicroBatches(stepBatch.regions, maxMicroBatchSize_,
                    [this](auto microBatch, RandomStream& /*rng*/) { return computeRegionLoss(microBatch); });
    addMicroBatches(stepBatch.layouts, 1, [this](auto microBatch, RandomStream& /*rng*/) {
        return computeLayoutLoss(network_.predictBoxes(microBatch[0].tokens.unsqueeze(0)), microBatch[0]);
    });
    return microBatches;
}

Tensor GradientComputer::accumulateGradients(std::span<const LossFunction> microBatches, RandomStream rng) {
    at::manual_seed(rng.nextUint64());
    Tensor totalLoss = torch::zeros({}, network_.runtime().device);
    for (const LossFunction& computeLoss : microBatches) {
        const Tensor loss = computeLoss(rng);
        if (loss.requires_grad()) loss.backward();
        totalLoss += loss.detach();
    }
    return totalLoss;
}

Tensor GradientComputer::accumulateGradientsInParallel(std::span<const LossFunction> microBatches, RandomStream rng) {
    std::vector<Tensor> parameters = network_.parameters();
    std::erase_if(parameters, [](const Tensor& parameter) { return !parameter.requires_grad(); });
    std::vector<Tensor> losses(microBatches.size());
    std::vector<std::vector<Tensor>> gradients(microBatches.size(), std::vector<Tensor>(parameters.size()));
    const auto seed = static_cast<int>(rng.nextUint64());
    parallelFor(static_cast<int>(microBatches.size()), [&](int index) {
        RandomStream microBatchRng(seed, index, 0);
        const ThreadGeneratorScope generator(microBatchRng.nextUint64());
        const Tensor loss = microBatches[index](microBatchRng);
        if (loss.requires_grad())
            gradients[index] = torch::autograd::grad({loss}, parameters, {}, false, false, /*allow_unused=*/true);
        losses[index] = loss.detach();
    });
    // The sum has a fixed order, so the result does not depend on the threads.
    parallelFor(static_cast<int>(parameters.size()), [&](int parameterIndex) {
        Tensor& sum = parameters[parameterIndex].mutable_grad();
        for (const std::vector<Tensor>& microBatchGradients : gradients) {
            const Tensor& gradient = microBatchGradients[parameterIndex];
            if (gradient.defined()) sum = sum.defined() ? sum + gradient : gradient.contiguous();
        }
    });
    return torch::stack(losses).sum();
}

Tensor GradientComputer::computeBoxLoss(std::span<const BoxExample> batch, bool includeClassLoss, int clickRounds,
                                        RandomStream& rng) const {
    std::vector<Crop> crops;
    crops.reserve(batch.size());
    for (const BoxExample& example : batch) {
        crops.push_back({example.crop, network_.computeFeatures(example.view, example.crop, includeClassLoss),
                         example.orientation});
    }
    const BoxDecoder decode = network_.createBoxDecoder(crops, stackExampleField(batch, &BoxExample::pixels));
    BoxOutput output = decode(stackExampleField(batch, &BoxExample::hints), nullptr);
    Tensor loss = includeClassLoss ? computeClassLoss(output.scores, stackExampleField(batch, &BoxExample::classes),
                                                      recipe_.iouLossWeight)
                                   : torch::zeros({}, network_.runtime().device);
    if (output.objectLogits.empty() || !output.objectLogits.back().requires_grad()) return loss;

    // Proposals are numerous and imprecise, and the decoder mainly serves prompts, so examples without clicks get a
    // lower weight.
    const double objectLossWeight = includeClassLoss && clickRounds == 0 ? 0.3 : 1;
    const Tensor objectMasks = stackExampleField(batch, &BoxExample::objectMask);
    loss = loss + computeObjectLoss(output.objectLogits, objectMasks) * objectLossWeight;
    for (int round = 0; round < clickRounds; ++round) {
        const Tensor logits = output.objectLogits.back().detach().cpu();
        for (int index = 0; index < std::ssize(batch); ++index)
            simulateCorrectiveClicks(batch[index].hints, batch[index].objectMask, logits[index][0], rng);
        output = decode(stackExampleField(batch, &BoxExample::hints), nullptr);
        loss = loss + computeObjectLoss(output.objectLogits, objectMasks) * 1.5 / clickRounds;
    }
    return loss;
}

Tensor GradientComputer::computeRegionLoss(std::span<const RegionExample> batch) const {
    const Tensor scores = network_.scoreImage(stackExampleField(batch, &RegionExample::pixels),
                                              stackExampleField(batch, &RegionExample::tokens));
    const auto classCount = std::ssize(network_.metadata().classes);
    Tensor loss = computeClassLoss(scores.narrow(1, 0, classCount), stackExampleField(batch, &RegionExample::classes),
                                   recipe_.iouLossWeight);
    if (!network_.capabilities().predictsCores) return loss;
    return loss + computeCoreLoss(scores.select(1, classCount), stackExampleField(batch, &RegionExample::cores));
}

}  // namespace dn
