#pragma once

#include <filesystem>
#include <functional>
#include <memory>

namespace dn {

/// A new, empty directory in a hidden one inside `parent`. It is locked while a copy of the pointer exists, and then
/// removed with its contents. Also calls removeAbandonedDirectories. Throws Error.
std::shared_ptr<const std::filesystem::path> makeTemporaryDirectory(
    const std::filesystem::path& parent = std::filesystem::temp_directory_path());

/// Removes this user's temporary directories in `parent` whose process has died, and ignores failures.
/// `beforeRemoval` receives the path that makeTemporaryDirectory returned for each.
void removeAbandonedDirectories(const std::filesystem::path& parent,
                                const std::function<void(const std::filesystem::path&)>& beforeRemoval = {});

/// Whether a directory entry has the name prefix of this program's temporary directories.
bool hasTemporaryName(const std::filesystem::path& entry);

}  // namespace dn
