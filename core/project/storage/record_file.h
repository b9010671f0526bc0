#pragma once

#include <filesystem>

#include "core/domain/message.h"
#include "core/project/labels/label_change.h"

namespace dn {

// An image's record files are JSON Lines: a header, and then a line for each class region and each object, so that a
// damaged line costs only its own record. A file of changes has the same lines, and removals.

/// Describes the flat label maps that were derived from a record file.
struct LabelMapInfo {
    std::string classesDigest;
    std::string objectsDigest;
    std::optional<ClassId> background;  ///< The argument of flattenLayers.
};

void writeRecordFile(const std::filesystem::path& file, const LabelLayers& layers, const LabelMapInfo& labelMaps);
void writeChangeFile(const std::filesystem::path& file, const LabelChange& change, Size imageSize, RecordId nextId);

/// Applies a record file or a file of changes to `layers`, which must have the image's size, and returns the contents
/// of its header. Each damaged line is skipped and described in `problems`. Throws Error if the file is unreadable, or
/// its header gives a newer version or another size.
LabelMapInfo applyRecordFile(const std::filesystem::path& file, LabelLayers& layers, std::vector<Message>& problems);

}  // namespace dn
