#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// The raw contents of a mask file, before its values are mapped to classes or objects.
struct StoredMask {
    enum class Kind : std::uint8_t {
        indexed,  ///< `values` are the file's palette indices.
        gray,     ///< `values` are gray levels, of up to 16 bits.
        color,    ///< `values` are indices into `palette`, which lists the distinct colors.
    };
    Kind kind = Kind::gray;
    Raster<std::uint16_t> values;
    std::vector<Rgb> palette;  ///< Empty for gray.
};

/// Throws Error, naming the file and the cause.
StoredMask readStoredMask(const std::filesystem::path& file);

/// Decodes an in-memory PNG, such as one embedded in an annotation file.
StoredMask decodeStoredMask(std::string_view png);

inline bool isGray(Rgb color) { return color.r == color.g && color.g == color.b; }

}  // namespace dn
