#pragma once

#include <filesystem>

namespace dn {

/// `path` relative to the directory `base`, for storing in a file. Symbolic links are resolved only where the lexical
/// result would name another file. The result is absolute only if the two are on different drives.
std::filesystem::path makeRelativePath(const std::filesystem::path& path, const std::filesystem::path& base);

/// The inverse of makeRelativePath: an absolute path without "." or "..". `path` may already be absolute.
std::filesystem::path resolveRelativePath(const std::filesystem::path& path, const std::filesystem::path& base);

}  // namespace dn
