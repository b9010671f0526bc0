#include "core/image/pyramid.h"

#include <array>
#include <cmath>
#include <cstring>
#include <utility>

namespace dn {
namespace {

constexpr int coarsestLevelSide = 256;
constexpr double nearestNeighborMinScale = 4;

const std::uint8_t* asRgbBytes(const Rgb* pixels) { return &pixels->r; }

Image downsampleByTwo(const Image& image) {
    Image result({(image.width() + 1) / 2, (image.height() + 1) / 2});
    const std::size_t count = std::size_t{3} * image.width();
    std::vector<std::uint16_t> sums(count + 3);
    for (int y = 0; y < result.height(); ++y) {
        const std::uint8_t* upper = asRgbBytes(image.row(2 * y));
        const std::uint8_t* lower = asRgbBytes(image.row(std::min(2 * y + 1, image.height() - 1)));
        for (std::size_t i = 0; i < count; ++i) sums[i] = upper[i] + lower[i];
        std::copy_n(&sums[count - 3], 3, &sums[count]);
        const std::uint16_t* pair = sums.data();
        for (Rgb& pixel : std::span(result.row(y), result.width())) {
            const auto mean = [pair](int c) { return static_cast<std::uint8_t>((pair[c] + pair[c + 3] + 2) / 4); };
            pixel = {mean(0), mean(1), mean(2)};
            pair += 6;
        }
    }
    return result;
}

/// Linear interpolation between pixel `first` and the next one, whose weight is `weight` / 256.
struct FixedPointTap {
    int first;
    std::uint32_t weight;
};

FixedPointTap computeFixedPointTap(double position, int count, bool smooth) {
    const double center = std::clamp(smooth ? position - 0.5 : std::floor(position), 0.0, count - 1.0);
    const int first = static_cast<int>(center);
    return {first, static_cast<std::uint32_t>((center - first) * 256)};
}

/// Brightness is a gamma curve, which lifts shadows without clipping; contrast scales around mid-gray.
std::array<std::uint8_t, 256> computeToneCurve(const ToneAdjustment& tone) {
    std::array<std::uint8_t, 256> curve{};
    for (int level = 0; level < 256; ++level) {
        const double brightened = std::pow(level / 255.0, std::pow(4.0, -tone.brightness));
        const double stretched = 0.5 + (brightened - 0.5) * std::pow(5.0, tone.contrast);
        curve[level] = static_cast<std::uint8_t>(std::lround(255 * std::clamp(stretched, 0.0, 1.0)));
    }
    return curve;
}

void interpolateRows(const std::uint8_t* upper, const std::uint8_t* lower, std::uint16_t weight,
                     std::span<std::uint8_t> interpolated) {
    const auto upperWeight = static_cast<std::uint16_t>(256 - weight);
    for (std::size_t i = 0; i < interpolated.size(); ++i) {
        interpolated[i] = static_cast<std::uint16_t>(upper[i] * upperWeight + lower[i] * weight + 128) >> 8U;
    }
}

/// Interpolates all three channels with one multiplication per pixel, each channel in its own 16-bit field.
void interpolateColumns(const std::uint8_t* row, std::span<const FixedPointTap> taps, std::uint32_t* out) {
    const auto unpackChannels = [](const std::uint8_t* pixel) {
        std::uint32_t rgb = 0;
        std::memcpy(&rgb, pixel, sizeof rgb);
        return (rgb | std::uint64_t{rgb} << 24U) & 0xff00ff00ffU;
    };
    for (const FixedPointTap& tap : taps) {
        const std::uint8_t* pixel = row + tap.first;
        const std::uint64_t sum =
            unpackChannels(pixel) * (256 - tap.weight) + unpackChannels(pixel + 3) * tap.weight + 0x8000800080U;
        *out++ = 0xff000000U | (sum << 8U & 0xff0000U) | (sum >> 32U & 0xff00U) | (sum >> 24U & 0xffU);
    }
}

}  // namespace

ImagePyramid::ImagePyramid(std::shared_ptr<const Image> image) : image_(std::move(image)) {
    for (const Image* previous = image_.get(); previous->bounds().longerSide() > coarsestLevelSide;
         previous = &levels_.back()) {
        levels_.push_back(downsampleByTwo(*previous));
    }
}

void ImagePyramid::draw(const RenderTarget& target, const ToneAdjustment& tone) const {
    const Box area = target.mapToScreenArea(image_->bounds());
    if (area.empty()) return;
    const int level = std::clamp(static_cast<int>(-std::log2(target.scale) + 0.2), 0, static_cast<int>(levels_.size()));
    const Image& source = level == 0 ? *image_ : levels_[level - 1];
    const double levelScale = std::ldexp(1.0, -level);
    const bool smooth = target.scale < nearestNeighborMinScale;

    std::vector<FixedPointTap> columnTaps(area.width());
    for (int x = area.x0; x < area.x1; ++x)
        columnTaps[x - area.x0] = computeFixedPointTap(target.toImageX(x) * levelScale, source.width(), smooth);
    const int firstColumn = columnTaps.front().first;
    const std::size_t byteCount =
        std::size_t{3} * (std::min(columnTaps.back().first + 2, source.width()) - firstColumn);
    for (FixedPointTap& tap : columnTaps) tap.first = 3 * (tap.first - firstColumn);

    const auto curve = computeToneCurve(tone);
    drawInBands(area, [&](const Box& band) {
        std::vector<std::uint8_t> padded(byteCount + 4);
        const std::span interpolated(padded.data(), byteCount);
        FixedPointTap previousTap{-1, 0};
        for (int y = band.y0; y < band.y1; ++y) {
            const FixedPointTap tap = computeFixedPointTap(target.toImageY(y) * levelScale, source.height(), smooth);
            std::uint32_t* out = target.row(y) + area.x0;
            if (tap.first == previousTap.first && tap.weight == previousTap.weight) {
                std::copy_n(target.row(y - 1) + area.x0, area.width(), out);
                continue;
            }
            const int nextRow = std::min(tap.first + 1, source.height() - 1);
            interpolateRows(asRgbBytes(&source.at(firstColumn, tap.first)),
                            asRgbBytes(&source.at(firstColumn, nextRow)), tap.weight, interpolated);
            if (tone != ToneAdjustment{}) {
                for (std::uint8_t& value : interpolated) value = curve[value];
            }
            interpolateColumns(padded.data(), columnTaps, out);
            previousTap = tap;
        }
    });
}

}  // namespace dn
