#pragma once

#include <omp.h>

#include <atomic>
#include <vector>

#include "core/kernels/cpu/buffer.h"
#include "core/kernels/cpu/operands.h"

namespace dn::cpu {

/// Floats in a cache line.
inline constexpr Index cacheLineFloats = 16;

/// Minimum number of floats per parallel chunk (grain size).
inline constexpr Index minChunkFloats = 1 << 15;

constexpr Index ceilDiv(Index dividend, Index divisor) { return (dividend + divisor - 1) / divisor; }
constexpr Index roundUp(Index value, Index multiple) { return ceilDiv(value, multiple) * multiple; }

inline Index getThreadCount() { return omp_in_parallel() != 0 ? 1 : omp_get_max_threads(); }

/// Calls `work(job, scratch)` for each job, with `scratchSize` floats of per-thread scratch memory. `work` must not
/// throw. Each thread processes its own shard of the jobs before it steals from other shards, so across layers it
/// mostly reads data that it wrote. This matters on cores without a shared cache.
template <class Work>
void forEachJob(Index jobCount, Index scratchSize, const Work& work) {
    const bool isParallel = jobCount > 1 && getThreadCount() > 1;
    const Index scratchStride = roundUp(scratchSize, cacheLineFloats);
    const Buffer<float> scratch(scratchStride * (isParallel ? getThreadCount() : 1));
    if (!isParallel) {
        for (Index job = 0; job < jobCount; ++job) work(job, scratch.at(0));
        return;
    }
    struct alignas(cacheLineFloats * sizeof(float)) ShardCursor {
        std::atomic<Index> claimedCount;
    };
    const Index shardCount = getThreadCount();
    std::vector<ShardCursor> cursors(shardCount);
#pragma omp parallel
    for (Index shardOffset = 0, thread = omp_get_thread_num(); shardOffset < shardCount; ++shardOffset) {
        const Index shardIndex = (thread + shardOffset) % shardCount;
        const auto claimJob = [&] { return jobCount * shardIndex / shardCount + cursors[shardIndex].claimedCount++; };
        for (Index job = claimJob(); job < jobCount * (shardIndex + 1) / shardCount; job = claimJob())
            work(job, scratch.at(scratchStride * thread));
    }
}

/// Calls `work(first, count)` in parallel on chunks of `itemCount` items of `floatsPerItem` floats each.
template <class Work>
void forEachChunk(Index itemCount, Index floatsPerItem, const Work& work) {
    const Index chunkSize = ceilDiv(minChunkFloats, std::max<Index>(floatsPerItem, 1));
    forEachJob(ceilDiv(itemCount, chunkSize), 0, [&](Index job, float* /*scratch*/) {
        work(job * chunkSize, std::min(chunkSize, itemCount - job * chunkSize));
    });
}

/// Calls `work(job, scratch, sum)`, which accumulates into the `size` floats of `sum`, and writes the sum over all jobs
/// to `total`. Jobs are assigned to shards statically, so rounding is reproducible.
template <class Work>
void parallelSum(Index jobCount, Index scratchSize, Index size, float* total, const Work& work) {
    constexpr Index maxPartialSumFloats = 1 << 26;
    const Index shardCount = std::min({getThreadCount(), jobCount, ceilDiv(maxPartialSumFloats, size)});
    const Index sumStride = roundUp(size, cacheLineFloats);
    const Buffer<float> partialSums((shardCount - 1) * sumStride);
    forEachJob(shardCount, scratchSize, [&](Index shardIndex, float* scratch) {
        float* sum = shardIndex == 0 ? total : partialSums.at((shardIndex - 1) * sumStride);
        std::fill_n(sum, size, 0.F);
        for (Index job = jobCount * shardIndex / shardCount; job < jobCount * (shardIndex + 1) / shardCount; ++job)
            work(job, scratch, sum);
    });
    forEachChunk(size, shardCount, [&](Index first, Index count) {
        for (Index shardIndex = 1; shardIndex < shardCount; ++shardIndex) {
            const float* sum = partialSums.at((shardIndex - 1) * sumStride);
            for (Index i = first; i < first + count; ++i) total[i] += sum[i];
        }
    });
}

}  // namespace dn::cpu
