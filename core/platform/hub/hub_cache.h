#pragma once

#include <filesystem>
#include <optional>

#include "core/domain/task.h"
#include "core/platform/hub/hub_file.h"

namespace dn {

/// A copy of `file` with the expected checksum in huggingface_hub's cache, which is only read.
/// A corrupt or unreadable copy is skipped with a notice.
std::optional<std::filesystem::path> findInHubCache(const std::filesystem::path& cacheDirectory, const HubFile& file,
                                                    const Task& task);

}  // namespace dn
