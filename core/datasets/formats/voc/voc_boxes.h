#pragma once

#include <filesystem>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/task.h"

namespace dn {

struct BoxAnnotation {
    Box box;
    ClassId classId = 0;  ///< `ignoreId` if the object is marked as difficult or its class is unknown.
};

struct BoxAnnotatedImage {
    std::filesystem::path file;
    std::vector<BoxAnnotation> objects;
};

/// Returns the images of a VOC directory that have boxes in Annotations/ and are in no ImageSets/Segmentation list.
/// This excludes all images that have a mask or are used to evaluate segmentation.
std::vector<BoxAnnotatedImage> readBoxOnlyImages(const std::filesystem::path& vocDirectory, const ClassTable& classes,
                                                 const Task& task);

}  // namespace dn
