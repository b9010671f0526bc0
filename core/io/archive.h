#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "core/domain/task.h"

namespace dn {

/// An archive is rejected if its uncompressed size exceeds both `ratioCheckThresholdBytes` and `maxExpansionRatio`
/// times its file size.
inline constexpr std::uint64_t ratioCheckThresholdBytes = 256'000'000;
inline constexpr std::uint64_t maxExpansionRatio = 200;
inline constexpr std::int64_t maxArchiveEntries = 2'000'000;

/// Unpacks a zip into an empty directory, as plain files and nowhere else. Returns a message for each entry left out,
/// because it is damaged or its path leaves the directory. Throws Error past a limit, before writing anything,
/// and StorageError.
std::vector<Message> unpackZip(const std::filesystem::path& archive, const std::filesystem::path& directory,
                               const Task& task);

/// Creates the zip file `archive` from the contents of `directory`.
void packZip(const std::filesystem::path& directory, const std::filesystem::path& archive, const Task& task);

}  // namespace dn
