#include "core/io/intensity.h"

#include <array>
#include <bit>

#include "core/io/image_decoder.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"

namespace dn {
namespace {

constexpr int levelCount16Bit = 65'536;

/// ImageJ's composite channel colors, as weights of red, green and blue.
constexpr std::array<Rgb, maxChannels> channelColors{
    {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {1, 1, 1}, {0, 1, 1}, {1, 0, 1}, {1, 1, 0}}};

/// Returns the range of the smallest even bit depth, at least 8, that fits `maxValue`. Cameras store 8, 10, 12 or 14
/// bits in a 16-bit file.
IntensityRange getBitDepthRange(int maxValue) {
    const auto bits =
        std::max(8U, (static_cast<unsigned>(std::bit_width(static_cast<unsigned>(maxValue))) + 1) / 2 * 2);
    return {0, static_cast<int>(1U << bits) - 1};
}

/// Intensity statistics of one channel, accumulated over one or more images.
struct ChannelStatistics {
    int low = levelCount16Bit;
    int high = 0;
    int noise = 0;  ///< Median absolute difference of adjacent pixels; about one standard deviation.

    /// Excludes the darkest and brightest 0.01% of the pixels, to ignore dead and hot pixels.
    void add(const Raster<std::uint16_t>& plane) {
        std::vector<int> valueHistogram(levelCount16Bit);
        std::vector<int> differenceHistogram(levelCount16Bit);
        for (int y = 0; y < plane.height(); ++y) {
            const std::uint16_t* row = plane.row(y);
            for (int x = 0; x < plane.width(); ++x) {
                ++valueHistogram[row[x]];
                ++differenceHistogram[std::abs(row[x] - row[std::max(0, x - 1)])];
            }
        }
        const auto findLevelAtRank = [](const std::vector<int>& histogram, std::int64_t rank) {
            int level = 0;
            while ((rank -= histogram[level]) >= 0) ++level;
            return level;
        };
        const std::int64_t area = plane.size().area();
        low = std::min(low, findLevelAtRank(valueHistogram, area / 10'000));
        high = std::max(high, findLevelAtRank(valueHistogram, area - 1 - area / 10'000));
        noise = std::max(noise, findLevelAtRank(differenceHistogram, (area - 1) / 2));
    }

    IntensityRange computeRange() const {
        // Pure noise spans about 8 standard deviations, and is mapped to 2 gray levels per standard deviation. The gain
        // never exceeds 1 gray level per raw count.
        const bool isNoise = high - low <= 12 * noise;
        const IntensityRange fullRange = getBitDepthRange(high);
        if (!isNoise && 3 * (high - low) >= fullRange.white) return fullRange;
        const int span = std::min(levelCount16Bit - 1, std::max(255, isNoise ? 128 * noise : high - low));
        const int black = std::min(low, levelCount16Bit - 1 - span);
        return {black, black + span};
    }
};

bool isHighBitDepthFile(const std::filesystem::path& image) {
    const std::string extension = getLowercaseExtension(image);
    if (extension != ".png" && !extension.starts_with(".tif")) return false;
    try {
        return ImageDecoder(image).isHighBitDepth();
    } catch (const Error&) {
        return false;
    }
}

}  // namespace

Image renderPlanes(const ImagePlanes& planes, const IntensityRanges& intensity) {
    IntensityRanges ranges = planes.isHighBitDepth ? intensity : IntensityRanges{{0, 255}};
    if (ranges.empty()) {
        int maxValue = 0;
        for (const auto& plane : planes.channels) maxValue = std::max<int>(maxValue, std::ranges::max(plane.pixels()));
        ranges = {getBitDepthRange(maxValue)};
    }
    Image image(planes.channels.front().size());
    std::vector<std::uint8_t> lookupTable(levelCount16Bit);
    for (std::size_t channel = 0; channel < planes.channels.size(); ++channel) {
        const auto [black, white] = ranges[std::min(channel, ranges.size() - 1)];
        for (int level = 0; level < levelCount16Bit; ++level) {
            lookupTable[level] = std::clamp((level - black) * 256 / (white - black + 1), 0, 255);
        }
        const Rgb color = planes.channels.size() == 1 ? Rgb{1, 1, 1} : channelColors.at(channel);
        std::ranges::transform(
            planes.channels[channel].pixels(), image.pixels(), image.data(), [&](std::uint16_t value, Rgb pixel) {
                const auto addChannel = [level = lookupTable[value]](int base, int weight) {
                    return static_cast<std::uint8_t>(std::min(255, base + weight * level));
                };
                return Rgb{addChannel(pixel.r, color.r), addChannel(pixel.g, color.g), addChannel(pixel.b, color.b)};
            });
    }
    return image;
}

IntensityRanges measureIntensity(const std::vector<std::filesystem::path>& images, TiffPageMode pageMode,
                                 const Task& task) {
    std::vector<std::filesystem::path> highBitDepthImages;
    for (const std::filesystem::path& image : images) {
        task.throwIfStopped();
        if (isHighBitDepthFile(image)) highBitDepthImages.push_back(image);
    }
    if (highBitDepthImages.empty()) return {};
    constexpr std::int64_t pixelBudget = 64'000'000;
    const std::int64_t sampleCount =
        std::clamp<std::int64_t>(pixelBudget / readImageSize(highBitDepthImages.front()).area(), 3, 48);

    std::vector<ChannelStatistics> statistics;
    for (const std::filesystem::path& image : sampleEvenly(highBitDepthImages, sampleCount)) {
        task.throwIfStopped();
        try {
            const ImagePlanes planes = readPlanes(image, pageMode);
            if (!planes.isHighBitDepth) continue;
            statistics.resize(std::max(statistics.size(), planes.isColor ? 1 : planes.channels.size()));
            for (std::size_t channel = 0; channel < planes.channels.size(); ++channel) {
                statistics[planes.isColor ? 0 : channel].add(planes.channels[channel]);
            }
        } catch (const Error&) {
            continue;  // The error is reported when the image is processed.
        }
    }
    IntensityRanges intensity;
    std::ranges::transform(statistics, std::back_inserter(intensity), &ChannelStatistics::computeRange);
    return intensity;
}

}  // namespace dn
