#pragma once

#include "core/project/labels/label_layers.h"

namespace dn {

enum class ImageStatus : std::uint8_t { untouched, predicted, inProgress, approved };

/// Whether the user has edited or approved the image.
inline bool isLabeled(ImageStatus status) { return status >= ImageStatus::inProgress; }

/// The user's labels for one image. They may contain `unpaintedId` and the ids of retired classes.
struct Annotation {
    ImageStatus status = ImageStatus::untouched;
    LabelLayers layers;  ///< Has the image's size, or is empty if the image is not labeled.
    /// Approved rectangles of an image in progress. If there are any, the rest of the image is ignored.
    std::vector<Box> approvedBoxes;
    bool operator==(const Annotation&) const = default;
};

}  // namespace dn
