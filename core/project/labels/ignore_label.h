#pragma once

#include <string_view>

namespace dn {

/// The label that datasets use for ignored pixels.
inline constexpr const char* ignoreLabel = "__ignore__";

/// Throws Error if a class called `name` would be read back from an export as ignored pixels.
void rejectReservedClassName(std::string_view name);

}  // namespace dn
