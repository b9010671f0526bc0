#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/domain/raster.h"
#include "core/io/pages.h"

namespace dn {

/// An image's raw sample values, with one plane per channel.
struct ImagePlanes {
    std::vector<Raster<std::uint16_t>> channels;
    bool isHighBitDepth = true;  ///< 16 bits per sample rather than 8.
    bool isColor = false;        ///< The channels are RGB, so their color balance must be preserved.
    int signedOffset = 0;        ///< Offset added to signed samples to make them unsigned.
};

/// The pages of a TIFF, and their grouping into channels according to the ImageJ or OME metadata.
struct TiffLayout {
    std::vector<TiffDirectory> directories;  ///< One per page, excluding thumbnails. Empty if the file is not a TIFF.
    int channelCount = 1;
    int channelStride = 1;  ///< Distance in pages between consecutive channels.

    /// Caches the layouts of recent long stacks, so that reading one page does not traverse every directory.
    static TiffLayout read(const std::filesystem::path& file);
};

/// Reads a page that Qt decodes incorrectly or not at all: one with 16-bit samples, or with several gray samples per
/// pixel. Returns nullopt for any other page. Throws Error.
std::optional<ImagePlanes> readTiffPlanes(const std::filesystem::path& file, TiffDirectory directory);

/// Encodes a TIFF with one page per channel and matching OME-XML metadata. An RGB image is a single page.
std::string encodeTiffChannels(const ImagePlanes& planes);

}  // namespace dn
