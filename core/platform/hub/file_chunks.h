#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "core/domain/task.h"
#include "core/platform/hub/hub_file.h"

namespace dn {

// Both report progress to `task`, and throw Error if `path` cannot be read.

/// Passes the content of `path` to `onChunk`, so that a large file is never in memory at once.
void readChunks(const std::filesystem::path& path, const Message& activity, const Task& task,
                const std::function<void(std::string_view)>& onChunk);

/// Whether the content of `path` has the SHA-256 of `file`.
bool matchesChecksum(const std::filesystem::path& path, const HubFile& file, const Task& task);

}  // namespace dn
