#pragma once

#include <filesystem>

#include "core/domain/decode_options.h"

namespace dn {

/// Throws Error if `projectMode` and `modelMode` give `image` different page counts: a single page instead of all
/// channels, or the reverse. Only a multi-page TIFF can differ.
void requireCompatiblePageMode(const std::filesystem::path& image, TiffPageMode projectMode, TiffPageMode modelMode);

}  // namespace dn
