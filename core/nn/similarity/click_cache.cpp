#include "core/nn/similarity/click_cache.h"

namespace dn {

void ClickCache::encodeWindow(const Task& task) {
    const std::scoped_lock lock(mutex_);
    if (!segmenter_) segmenter_ = model_->encode(image_, window_, task.withoutProgress());
}

std::vector<MaskCandidate> ClickCache::segmentClick(Point click, int contextSide) {
    constexpr std::size_t maxSpanCount = 200'000;
    const std::array key{click.x, click.y, contextSide};
    std::unique_lock lock(mutex_);
    const auto* segmenter = dynamic_cast<const LocalClickSegmenter*>(segmenter_.get());
    if (segmenter != nullptr && !masks_.contains(key)) {
        lock.unlock();
        std::vector<StoredMask> masks;
        for (const MaskCandidate& candidate : segmenter->segmentClick(click, contextSide))
            masks.push_back({maskToRegion(candidate.mask, image_->size()), candidate.score});
        lock.lock();
        if (spanCount_ > maxSpanCount) {
            masks_.clear();
            spanCount_ = 0;
        }
        for (const StoredMask& mask : masks) spanCount_ += mask.region.size();
        masks_[key] = std::move(masks);
    }
    std::vector<MaskCandidate> candidates;
    for (const auto& [region, score] : masks_[key]) {
        if (!region.empty()) candidates.push_back({regionToMask(region, computeBounds(region)), score});
    }
    return candidates;
}

}  // namespace dn
