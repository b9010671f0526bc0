#pragma once

#include <atomic>
#include <list>
#include <memory>
#include <mutex>

#include "core/inference/encoded_image.h"

namespace dn::ui {

/// An LRU cache of one model's encodings of image windows. Images are identified by address. Thread-safe: a second
/// caller for the same window waits for the first, and callers for other windows do not wait.
class EncodingCache {
public:
    explicit EncodingCache(std::shared_ptr<const Model> model) : model_(std::move(model)) {}

    const std::shared_ptr<const Model>& model() const { return model_; }
    EncodedImage encode(const std::shared_ptr<const Image>& image, const Box& window, const Task& task);

    /// Deferred form of encode(), for a queued job. The returned function keeps its entry alive even if the cache
    /// evicts it.
    std::function<EncodedImage(const Task&)> reserveEncoding(const std::shared_ptr<const Image>& image,
                                                             const Box& window);

    /// Returns a complete encoding of `image` whose window contains `box`, or null. Never waits for the model.
    std::shared_ptr<const EncodedImage> findEncoding(const std::shared_ptr<const Image>& image, const Box& box);

private:
    struct Entry {
        std::shared_ptr<const Image> image;
        Box window;
        std::mutex mutex;
        EncodedImage encoded;
        std::atomic<bool> isComplete = false;  ///< Once set, `encoded` is immutable.
    };

    std::shared_ptr<Entry> findOrCreateEntry(const std::shared_ptr<const Image>& image, const Box& window);

    std::shared_ptr<const Model> model_;
    std::mutex mutex_;
    std::list<std::shared_ptr<Entry>> entries_;  ///< Most recently used first.
};

}  // namespace dn::ui
