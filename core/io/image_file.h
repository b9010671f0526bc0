#pragma once

#include <filesystem>
#include <functional>
#include <vector>

#include "core/domain/class_table.h"
#include "core/domain/decode_options.h"
#include "core/domain/raster.h"

namespace dn {

// Image and mask I/O. All functions throw Error, naming the file and the cause, and all writes are atomic. A path may
// also denote one of several images in a TIFF: see pages.h.

inline constexpr std::int64_t maxImagePixels = 256'000'000;
inline constexpr int maxChannels = 7;

struct ImagePlanes;

/// Throw Error above maxImagePixels and maxChannels, respectively.
void requireAllowedSize(const std::filesystem::path& file, Size size);
void requireAllowedChannels(const std::filesystem::path& file, std::int64_t channelCount);

/// Whether `file` has a supported image extension (case-insensitive).
bool hasImageExtension(const std::filesystem::path& file);

/// Recursively lists the non-hidden images in `directory`, as sorted relative paths.
std::vector<std::filesystem::path> listImages(const std::filesystem::path& directory);

bool imageExists(const std::filesystem::path& file);

/// Returns the size after EXIF orientation. Reads only the header.
Size readImageSize(const std::filesystem::path& file);

/// Whether `file` has an EXIF orientation that rotates or mirrors the stored pixels.
bool hasExifTransform(const std::filesystem::path& file);

/// Decodes the image for display: applies the EXIF orientation, and converts any bit depth and color model to 8-bit
/// RGB.
Image readImage(const std::filesystem::path& file, const DecodeOptions& decodeOptions = {});

/// Like readImage, but downscaled to fit `maxSide` × `maxSide`. Decodes at reduced resolution where possible.
Image readThumbnail(const std::filesystem::path& file, int maxSide, const DecodeOptions& decodeOptions = {});

ImagePlanes readPlanes(const std::filesystem::path& file, TiffPageMode pageMode);

using IntensityRowCallback = std::function<void(std::span<const float> row)>;

/// Calls `onRow` for each row, from the top, with unscaled values: the gray levels, or the mean of the channels.
void readIntensities(const std::filesystem::path& file, TiffPageMode pageMode, const IntensityRowCallback& onRow);

/// Returns an encoded file that contains only this image, with its raw values. These are the bytes of `file` itself
/// unless it also contains other images.
std::string readImageBytes(const std::filesystem::path& file, TiffPageMode pageMode);

/// Reads the indices of a palette PNG, or the levels of a grayscale PNG.
LabelMap readLabelMap(const std::filesystem::path& file);
ObjectMap readObjectMap(const std::filesystem::path& file);

/// The extension of `file` selects the format.
void writeImage(const std::filesystem::path& file, const Image& image);

/// Returns the bytes that writeImage would store.
std::string encodeImage(const std::filesystem::path& file, const Image& image);

/// Writes a palette PNG whose indices are the class ids. Ids that are not in `classes` get VOC palette colors.
void writeLabelMap(const std::filesystem::path& file, const LabelMap& labels, const ClassTable& classes);

/// Writes a 16-bit grayscale PNG.
void writeObjectMap(const std::filesystem::path& file, const ObjectMap& objects);

/// Writes an 8-bit grayscale PNG, with 255 inside the mask and 0 outside.
void writeMask(const std::filesystem::path& file, const Mask& mask);

}  // namespace dn
