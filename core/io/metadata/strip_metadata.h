#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace dn {

/// Returns a JPEG, PNG, TIFF or WebP file with only its encoded pixels and what is needed to interpret them:
/// orientation, color profile, pixel size and the structure of a stack. Everything that is not on these allowlists is
/// removed, including data after the end of the image. Other formats are returned unchanged.
/// Throws Error, naming `file`, if `bytes` is damaged.
///
/// Exiv2 0.27 cannot do this: it retains unknown JPEG segments, trailing data and PNG text, drops the pages of a
/// multi-page TIFF, and cannot open BigTIFF.
std::string stripMetadata(std::string_view bytes, const std::filesystem::path& file);

}  // namespace dn
