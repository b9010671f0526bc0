#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

bool isOmeXml(std::string_view description);

/// How OME-XML assigns the pages of a TIFF to channels.
struct OmeChannelLayout {
    int sampleCount = 1;          ///< SizeC, which counts every sample of a page.
    std::int64_t pageStride = 1;  ///< Distance in pages between consecutive channels.
};

/// Reads the first Pixels element of `description`, and ignores any XML error after its start tag. Returns the defaults
/// if there is no such element.
OmeChannelLayout parseOmeChannelLayout(std::string_view description);

/// Reduces an ImageDescription to the axes, channels and calibration that OME, ImageJ or tifffile store in it. Empty
/// for any other text. Throws Error, without a file name, for malformed OME-XML.
std::string stripTiffDescription(std::string_view description);

/// ImageJ's two private TIFF tags: a header followed by records, and the size of each.
struct ImageJMetadata {
    std::string bytes;
    std::vector<std::uint64_t> byteCounts;
};

/// Retains the channels' lookup tables and display ranges. Empty if there are none, or `metadata` is damaged.
ImageJMetadata stripImageJMetadata(const ImageJMetadata& metadata);

}  // namespace dn
