#pragma once

#include <string>

namespace dn {

// Helpers for relative paths as datasets store them, with '/' as the separator on every platform.

std::string toForwardSlashes(std::string name);
std::string stripExtension(const std::string& name);
std::string getFileName(const std::string& name);

/// Returns `directory/name`, or `name` if `directory` is empty.
std::string joinRelativePath(const std::string& directory, const std::string& name);

/// Returns a relative path that cannot escape its parent directory and has no hidden components.
std::string sanitizeRelativePath(const std::string& name);

/// Whether `name` is an absolute path on any platform, or has a ".." component.
bool isOutsideRoot(const std::string& name);

}  // namespace dn
