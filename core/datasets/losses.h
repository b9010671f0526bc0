#pragma once

#include <cstdint>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <vector>

#include "core/domain/message.h"

namespace dn {

/// A property of an object that a format cannot hold.
enum class Loss : std::uint8_t {
    boxes,
    objectsWithoutPixels,
    overlap,
    zOrder,
    holes,
    vertices,
    boundaryPixels,
    strokeWidth,
    attributes,
    crowds,
    keypoints,
    otherFields,
    tags,
    ids,
    ignoredPixels,
    backgroundShapes,
    specks,
};

/// Counts the objects that each loss affects. Thread-safe.
class LossCounter {
public:
    void add(Loss loss, const std::string& imageName, std::size_t objectCount);

    /// Returns one message for each loss, with its object count and its first few images.
    std::vector<Message> listMessages() const;

private:
    struct Count {
        std::size_t objectCount = 0;
        std::set<std::string> imageNames;
    };

    mutable std::mutex mutex_;
    std::map<Loss, Count> counts_;
};

}  // namespace dn
