#pragma once

#include <future>

#include "core/training/augmentation/example_sampler.h"

namespace dn {

/// The examples of one training step.
struct StepBatch {
    std::vector<BoxExample> objects;
    std::vector<BoxExample> proposals;
    std::vector<RegionExample> regions;
    std::vector<LayoutExample> layouts;
};

/// Samples each step's examples in parallel, optionally one step in advance. Each example has its own RNG stream, so
/// results depend on neither the thread count nor prefetching.
class ExampleLoader {
public:
    /// `sampler` must outlive this object.
    explicit ExampleLoader(const ExampleSampler& sampler) : sampler_(sampler) {}

    StepBatch loadBatch(const TrainingStage& stage, const RandomStream& rng);

    /// Starts sampling asynchronously. The next loadBatch() uses the result if its arguments match.
    void prefetchBatch(const TrainingStage& stage, const RandomStream& rng);

    /// Waits for a pending prefetch and discards it, so that the sampler can be modified.
    void discardPrefetchedBatch() { prefetchedBatch_ = {}; }

private:
    using BatchKey = std::tuple<int, int, int, int, std::uint64_t>;

    const ExampleSampler& sampler_;
    BatchKey prefetchedKey_;
    std::future<StepBatch> prefetchedBatch_;
};

}  // namespace dn
