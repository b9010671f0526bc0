#include "core/training/augmentation/example_loader.h"

#include <ATen/Parallel.h>

#include "core/domain/parallel.h"

namespace dn {
namespace {

auto makeBatchKey(const TrainingStage& stage, RandomStream rng) {
    return std::tuple(stage.objects, stage.proposals, stage.regions, stage.layouts, rng.nextUint64());
}

StepBatch sampleStepBatch(const ExampleSampler& sampler, const TrainingStage& stage, RandomStream rng) {
    StepBatch stepBatch;
    std::vector<std::function<void()>> jobs;
    const auto addJobs = [&](auto& batch, int count, auto sampleFunction) {
        batch.resize(count);
        for (auto& example : batch) {
            jobs.emplace_back([&sampler, &example, sampleFunction, seed = rng.nextUint64()] {
                RandomStream exampleRng(static_cast<int>(seed), static_cast<std::int64_t>(seed >> 32U), -1);
                example = (sampler.*sampleFunction)(exampleRng);
            });
        }
    };
    addJobs(stepBatch.objects, stage.objects, &ExampleSampler::sampleObject);
    addJobs(stepBatch.proposals, stage.proposals, &ExampleSampler::sampleProposal);
    addJobs(stepBatch.regions, stage.regions, &ExampleSampler::sampleRegion);
    addJobs(stepBatch.layouts, stage.layouts, &ExampleSampler::sampleLayout);
    parallelFor(static_cast<int>(jobs.size()), [&jobs](int index) { jobs[index](); }, at::get_num_threads());
    return stepBatch;
}

}  // namespace

StepBatch ExampleLoader::loadBatch(const TrainingStage& stage, const RandomStream& rng) {
    auto prefetched = std::move(prefetchedBatch_);
    return prefetched.valid() && prefetchedKey_ == makeBatchKey(stage, rng) ? prefetched.get()
                                                                            : sampleStepBatch(sampler_, stage, rng);
}

void ExampleLoader::prefetchBatch(const TrainingStage& stage, const RandomStream& rng) {
    prefetchedKey_ = makeBatchKey(stage, rng);
    prefetchedBatch_ = std::async(std::launch::async, sampleStepBatch, std::cref(sampler_), stage, rng);
}

}  // namespace dn
