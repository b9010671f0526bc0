#pragma once

#include <filesystem>

namespace dn {

/// Returns the binary that contains this code: the executable, or the shared library inside another application.
std::filesystem::path getModulePath();

}  // namespace dn
