#pragma once

#include <filesystem>
#include <system_error>

namespace dn {

// Flushes to the storage device. A file system that cannot sync (EINVAL) counts as success.

/// Syncs an open file's data.
std::error_code syncDescriptor(int descriptor);

/// Returns the error that closing `descriptor` would report, as NFS does for a deferred write, and leaves it open.
std::error_code checkClose(int descriptor);

// The following throw Error, naming the path and the cause.

/// Syncs a directory's entries, so that a rename or a removal in it survives a power failure.
void syncDirectory(const std::filesystem::path& directory);

/// Syncs the directory that contains `path`. The error names `path`.
void syncParentDirectory(const std::filesystem::path& path);

/// Syncs a file, or a directory with all its contents.
void syncRecursively(const std::filesystem::path& path);

}  // namespace dn
