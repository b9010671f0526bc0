#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <span>

namespace dn {

/// The RNG of one training step. It depends only on the seed, the step and the rank, so a checkpoint needs no RNG state
/// other than its step.
class RandomStream {
public:
    RandomStream(int seed, std::int64_t step, int rank) {
        std::seed_seq seedSequence{std::int64_t{seed}, step, std::int64_t{rank}};
        engine_.seed(seedSequence);
    }

    std::uint64_t nextUint64() { return engine_(); }
    double sampleUniform(double minValue, double maxValue) {
        return minValue + (maxValue - minValue) * std::ldexp(nextUint64() >> 11U, -53);
    }
    double sampleLogUniform(double minValue, double maxValue) {
        return std::exp(sampleUniform(std::log(minValue), std::log(maxValue)));
    }
    bool sampleBernoulli(double probability) { return sampleUniform(0, 1) < probability; }
    int sampleIndex(std::size_t count) { return static_cast<int>(nextUint64() % count); }

    /// Samples an index with probability proportional to its weight.
    int sampleWeightedIndex(std::span<const double> cumulativeWeights) {
        const auto found = std::ranges::upper_bound(cumulativeWeights, sampleUniform(0, cumulativeWeights.back()));
        return static_cast<int>(std::min(found - cumulativeWeights.begin(), std::ssize(cumulativeWeights) - 1));
    }

private:
    std::mt19937_64 engine_;
};

}  // namespace dn
