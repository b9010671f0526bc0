#pragma once

#include <map>
#include <mutex>

#include "core/image/region.h"
#include "core/nn/adapters/local_click_segmenter.h"

namespace dn {

/// A prompt model's masks for clicks in one window of an image. The window is encoded on first use, since scribbles
/// and most example images never need it. Thread-safe; no result depends on what is cached.
class ClickCache {
public:
    /// An upper estimate of the memory that the embedding and the masks take.
    static constexpr std::int64_t maxByteCount = 24'000'000;

    ClickCache(std::shared_ptr<const PromptModel> model, std::shared_ptr<const Image> image, const Box& window)
        : model_(std::move(model)), image_(std::move(image)), window_(window) {}

    /// Must precede segmentClick, and should not be called in a parallel loop, where it would use one thread.
    void encodeWindow(const Task& task);

    /// See LocalClickSegmenter. Returns no masks if the model lacks that role.
    std::vector<MaskCandidate> segmentClick(Point click, int contextSide);

private:
    struct StoredMask {
        Region region;
        float score = 0;
    };

    std::shared_ptr<const PromptModel> model_;
    std::shared_ptr<const Image> image_;
    Box window_;
    std::mutex mutex_;
    std::shared_ptr<const PromptSegmenter> segmenter_;
    std::map<std::array<int, 3>, std::vector<StoredMask>> masks_;
    std::size_t spanCount_ = 0;
};

}  // namespace dn
