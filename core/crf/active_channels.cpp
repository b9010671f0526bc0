#include "core/crf/active_channels.h"

#include <utility>

#include "core/crf/kernels.h"

namespace dn::crf {
namespace {

/// A class is active if, at some pixel, its probability is at least this fraction of the maximum.
constexpr float activeProbabilityRatio = 0.2F;
constexpr float minPrior = 1e-12F;

/// Returns the indices of the active channels among the first `channels` values of each pixel.
std::vector<int> findActiveChannels(const float* values, std::int64_t pixelCount, int channels, int stride) {
    std::vector<float> margins(channels, -1);
    float* marginData = margins.data();
    int dominantChannel = -1;
#pragma omp parallel for firstprivate(dominantChannel) reduction(max : marginData[ : channels])
    for (std::int64_t i = 0; i < pixelCount; ++i) {
        const float* pixel = values + i * stride;
        // Fast path: the previous dominant channel is usually so probable that no other can reach the threshold.
        if (dominantChannel >= 0 && pixel[dominantChannel] > 1.01F / (1 + activeProbabilityRatio)) continue;
        float maximum = 0;
#pragma omp simd reduction(max : maximum)
        for (int c = 0; c < channels; ++c) maximum = pixel[c] > maximum ? pixel[c] : maximum;
        for (int c = 0; c < channels; ++c)
            marginData[c] = std::max(marginData[c], pixel[c] - activeProbabilityRatio * maximum);
        if (maximum > 0.5F) dominantChannel = static_cast<int>(std::find(pixel, pixel + channels, maximum) - pixel);
    }
    std::vector<int> activeChannels;
    for (int c = 0; c < channels; ++c) {
        if (margins[c] >= 0) activeChannels.push_back(c);
    }
    return activeChannels;
}

/// Writes for each pixel its `copiedChannels`, then the sum of its `summedChannels`, then zeros up to `stride`.
Buffer<float> packChannels(const float* values, std::int64_t pixelCount, int oldStride,
                           const std::vector<int>& copiedChannels, const std::vector<int>& summedChannels, int stride) {
    Buffer<float> packed(pixelCount * stride);
#pragma omp parallel for
    for (std::int64_t i = 0; i < pixelCount; ++i) {
        const float* source = values + i * oldStride;
        float* destination = packed.at(i * stride);
        for (const int c : copiedChannels) *destination++ = std::max(minPrior, source[c]);
        float sum = 0;
        for (const int c : summedChannels) sum += source[c];
        for (; destination < packed.at((i + 1) * stride); ++destination) *destination = std::exchange(sum, 0.F);
    }
    return packed;
}

}  // namespace

ActiveChannels::ActiveChannels(const ScoreMap& probabilities) : probabilities_(&probabilities) {
    const int classCount = probabilities.channels();
    setActiveClasses(findActiveChannels(probabilities.data(), probabilities.size().area(), classCount, classCount));
}

int ActiveChannels::computeStride(std::size_t classCount) const {
    return computeChannelStride(std::min(static_cast<int>(classCount) + 1, probabilities_->channels()));
}

void ActiveChannels::setActiveClasses(std::vector<int> activeClasses) {
    activeClasses_ = std::move(activeClasses);
    inactiveClasses_.clear();
    for (int c = 0; c < probabilities_->channels(); ++c) {
        if (!std::ranges::binary_search(activeClasses_, c)) inactiveClasses_.push_back(c);
    }
    stride_ = computeStride(activeClasses_.size());
    priors_ = packChannels(probabilities_->data(), probabilities_->size().area(), probabilities_->channels(),
                           activeClasses_, inactiveClasses_, stride_);
}

std::vector<float> ActiveChannels::makeMessageMask() const {
    std::vector<float> mask(activeClasses_.size(), 1);
    mask.resize(stride_, 0);
    return mask;
}

void ActiveChannels::pruneInactive(Buffer<float>& marginals) {
    if (stride_ <= computeStride(1)) return;
    const std::int64_t pixelCount = probabilities_->size().area();
    std::vector<int> stillActive = findActiveChannels(marginals.at(0), pixelCount, activeCount(), stride_);
    if (computeStride(stillActive.size()) == stride_) return;
    marginals = packChannels(marginals.at(0), pixelCount, stride_, stillActive, {}, computeStride(stillActive.size()));
    for (int& channel : stillActive) channel = activeClasses_[channel];
    setActiveClasses(std::move(stillActive));
}

ScoreMap ActiveChannels::unpack(const float* marginals) const {
    ScoreMap result = *probabilities_;
    const std::int64_t pixelCount = result.size().area();
    const int sumChannel = activeCount();
#pragma omp parallel for
    for (std::int64_t i = 0; i < pixelCount; ++i) {
        const std::int64_t offset = i * stride_;
        float* destination = result.data() + i * result.channels();
        if (!inactiveClasses_.empty()) {
            const float inactiveScale =
                marginals[offset + sumChannel] / std::max(priors_[offset + sumChannel], minPrior);
            for (int c = 0; c < result.channels(); ++c) destination[c] *= inactiveScale;
        }
        for (int k = 0; k < sumChannel; ++k) destination[activeClasses_[k]] = marginals[offset + k];
    }
    return result;
}

}  // namespace dn::crf
