#pragma once

#include <string>
#include <string_view>

namespace dn {

/// Precedes an EXIF block in a JPEG, and sometimes in other formats. The block itself has the structure of a TIFF.
inline constexpr std::string_view exifPrefix{"Exif\0\0", 6};

bool hasTiffSignature(std::string_view bytes);

/// See stripMetadata. Throws Error, without a file name.
std::string stripTiffMetadata(std::string_view tiff);

/// Reduces an EXIF block to its orientation, resolution and color space. Empty if it has none, or is damaged.
std::string stripExif(std::string_view exif);

/// Sets the orientation to 1 (upright) in an EXIF block that starts with `exifPrefix`.
std::string resetExifOrientation(std::string_view exif);

/// An EXIF block with `exifPrefix` and a single field.
std::string encodeOrientationExif(int orientation);

}  // namespace dn
