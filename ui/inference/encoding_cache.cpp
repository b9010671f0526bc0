#include "ui/inference/encoding_cache.h"

#include <algorithm>

#include "core/domain/translation.h"
#include "ui/common/async_release.h"

namespace dn::ui {

EncodedImage EncodingCache::encode(const std::shared_ptr<const Image>& image, const Box& window, const Task& task) {
    return reserveEncoding(image, window)(task);
}

std::function<EncodedImage(const Task&)> EncodingCache::reserveEncoding(const std::shared_ptr<const Image>& image,
                                                                        const Box& window) {
    return [model = model_, entry = findOrCreateEntry(image, window)](const Task& task) {
        const std::scoped_lock lock(entry->mutex);
        if (!entry->isComplete) {
            task.reportProgress(i18n::tr("Encoding the image"), 0, 0);
            entry->encoded = encodeWindow(*model, entry->image, entry->window, task);
            entry->isComplete = true;
        }
        return entry->encoded;
    };
}

std::shared_ptr<const EncodedImage> EncodingCache::findEncoding(const std::shared_ptr<const Image>& image,
                                                                const Box& box) {
    const std::scoped_lock lock(mutex_);
    for (const auto& entry : entries_) {
        if (entry->isComplete && entry->image == image && intersect(entry->window, box) == box)
            return {entry, &entry->encoded};
    }
    return nullptr;
}

std::shared_ptr<EncodingCache::Entry> EncodingCache::findOrCreateEntry(const std::shared_ptr<const Image>& image,
                                                                       const Box& window) {
    constexpr std::size_t capacity = 3;  // The previous, current and next image, or three windows of one image.
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(
        entries_, [&](const auto& entry) { return entry->image == image && entry->window == window; });
    if (found != entries_.end()) {
        entries_.splice(entries_.begin(), entries_, found);
    } else {
        entries_.emplace_front(makeSharedWithAsyncRelease<Entry>())->image = image;
        entries_.front()->window = window;
        if (entries_.size() > capacity) entries_.pop_back();
    }
    return entries_.front();
}

}  // namespace dn::ui
