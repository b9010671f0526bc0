#pragma once

#include "core/training/augmentation/example_loader.h"

namespace dn {

/// Computes the gradients of one step by accumulation over micro-batches. On GPU out of memory, it halves the
/// micro-batch size and restarts the step.
class GradientComputer {
public:
    /// The arguments must outlive this object.
    GradientComputer(Network& network, const ExampleSampler& sampler, const Recipe& recipe);

    /// Replaces the network's gradients and returns the loss without synchronizing the device. On a GPU, prefetches the
    /// next step's examples from `nextRng`.
    Tensor computeGradients(const TrainingStage& stage, const RandomStream& rng,
                            const std::optional<RandomStream>& nextRng = {});

    int maxMicroBatchSize() const { return maxMicroBatchSize_; }

    /// Must be called before the training set or the sampler changes.
    void discardPrefetchedBatch() { loader_.discardPrefetchedBatch(); }

private:
    /// Returns a micro-batch's contribution to the step's loss.
    using LossFunction = std::function<Tensor(RandomStream& rng)>;

    std::vector<LossFunction> splitIntoMicroBatches(const StepBatch& stepBatch, int clickRounds) const;
    Tensor accumulateGradients(std::span<const LossFunction> microBatches, RandomStream rng);
    /// Runs whole micro-batches on separate threads. Small operators scale poorly over threads, and each one would wait
    /// for a thread whose core is busy.
    Tensor accumulateGradientsInParallel(std::span<const LossFunction> microBatches, RandomStream rng);
    Tensor computeBoxLoss(std::span<const BoxExample> batch, bool includeClassLoss, int clickRounds,
                          RandomStream& rng) const;
    Tensor computeRegionLoss(std::span<const RegionExample> batch) const;

    Network& network_;
    ExampleLoader loader_;
    const Recipe& recipe_;
    int maxMicroBatchSize_;
};

}  // namespace dn
