#pragma once

#include <filesystem>
#include <vector>

#include "core/domain/decode_options.h"
#include "core/domain/task.h"
#include "core/io/tiff_file.h"

namespace dn {

/// Maps `planes` to 8-bit RGB through the `intensity` ranges: as grayscale, as RGB, or as an additive composite with
/// one color per channel. If `intensity` is empty, uses the smallest of 8, 10, 12, 14 and 16 bits that fits the maximum
/// value.
Image renderPlanes(const ImagePlanes& planes, const IntensityRanges& intensity);

/// Estimates common intensity ranges from a sample of the 16-bit files in `images`; the result is empty if there are
/// none. Images that span a camera's bit depth get its full range, dim images are contrast-stretched, and pure noise
/// stays dark. Unreadable files are skipped.
IntensityRanges measureIntensity(const std::vector<std::filesystem::path>& images, TiffPageMode pageMode,
                                 const Task& task);

/// Returns up to `count` evenly spaced elements of `entries`.
template <class T>
std::vector<T> sampleEvenly(const std::vector<T>& entries, std::size_t count) {
    std::vector<T> sampled;
    count = std::min(count, entries.size());
    sampled.reserve(count);
    for (std::size_t index = 0; index < count; ++index)
        sampled.push_back(entries[(2 * index + 1) * entries.size() / (2 * count)]);
    return sampled;
}

}  // namespace dn
