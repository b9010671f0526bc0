#pragma once

#include <string>
#include <string_view>

namespace dn {

inline bool hasJpegSignature(std::string_view bytes) { return bytes.starts_with("\xFF\xD8"); }

// These throw Error, without a file name, for a damaged JPEG.

/// See stripMetadata.
std::string stripJpegMetadata(std::string_view jpeg);

/// Returns `upright`, an RGB re-encoding of `original` with its orientation applied, with the metadata of `original`.
std::string copyJpegMetadata(std::string_view original, std::string_view upright);

}  // namespace dn
