#pragma once

#include <algorithm>

#include "core/image/bilinear.h"
#include "core/kernels/cuda/bodies/scalar_ops.h"

namespace dn::cuda {

/// Resamples square crops from an image, like resampleImage. Each thread handles one pixel of one crop.
struct ResampleCrops {
    const Rgb* image;
    Size size;
    const Box* boxes;
    int side;
    Rgb* crops;

    /// The source interval that one crop pixel averages. A width of 1 gives linear interpolation.
    struct SourceInterval {
        float begin;
        float width;

        DN_HOST_DEVICE int firstPixel() const { return begin > 0 ? static_cast<int>(begin) : 0; }
        DN_HOST_DEVICE bool endsAfter(int pixel) const { return static_cast<float>(pixel) < begin + width; }
        DN_HOST_DEVICE float computeWeight(int pixel) const {
            const auto edge = static_cast<float>(pixel);
            return (std::min(edge + 1, begin + width) - std::max(edge, begin)) / width;
        }
    };

    DN_HOST_DEVICE SourceInterval computeSourceInterval(int position, int boxBegin, int boxEnd) const {
        const auto length = static_cast<float>(boxEnd - boxBegin);
        const float step = length / static_cast<float>(side);
        const float width = std::max(step, 1.F);
        const float offset = (static_cast<float>(position) + 0.5F) * step - width / 2;
        return {static_cast<float>(boxBegin) + std::max(0.F, std::min(offset, length - width)), width};
    }

    DN_HOST_DEVICE void operator()(int index) const {
        const Box box = boxes[index / (side * side)];
        const SourceInterval xInterval = computeSourceInterval(index % side, box.x0, box.x1);
        const SourceInterval yInterval = computeSourceInterval(index / side % side, box.y0, box.y1);
        std::array<float, 3> sums{0.5F, 0.5F, 0.5F};
        for (int y = yInterval.firstPixel(); y < size.height && yInterval.endsAfter(y); ++y) {
            for (int x = xInterval.firstPixel(); x < size.width && xInterval.endsAfter(x); ++x) {
                const float weight = yInterval.computeWeight(y) * xInterval.computeWeight(x);
                const Rgb pixel = image[std::int64_t{y} * size.width + x];
                sums[0] += weight * static_cast<float>(pixel.r);
                sums[1] += weight * static_cast<float>(pixel.g);
                sums[2] += weight * static_cast<float>(pixel.b);
            }
        }
        const auto toByte = [&sums](int channel) { return static_cast<std::uint8_t>(std::min(sums[channel], 255.F)); };
        crops[index] = {toByte(0), toByte(1), toByte(2)};
    }
};

/// Resizes box scores and accumulates them into `map`, like Aggregator. Each thread handles one element of `map`.
template <class Value>
struct Aggregate {
    const Value* scores;  ///< [boxes, scoreSize.height, scoreSize.width, channels]
    Size scoreSize;
    int boxCount;
    int channels;
    const BilinearTap* taps;  ///< For each box, the map's columns and then its rows; `low` is -1 outside the box.
    Size size;
    bool useMaximum;
    float* map;

    DN_HOST_DEVICE void operator()(int index) const {
        const int cell = index / channels;
        float accumulated = map[index];
        for (std::int64_t box = 0; box < boxCount; ++box) {
            const BilinearTap* boxTaps = taps + box * (size.width + size.height);
            const BilinearTap xTap = boxTaps[cell % size.width];
            const BilinearTap yTap = boxTaps[size.width + cell / size.width];
            const auto interpolateRow = [&](int y) {
                const Value* row =
                    scores + (box * scoreSize.height + y) * scoreSize.width * channels + index % channels;
                const float left = toFloat(row[xTap.low * channels]);
                return left + xTap.weight * (toFloat(row[xTap.high * channels]) - left);
            };
            float score = 0;
            if (xTap.low >= 0 && yTap.low >= 0) {
                const float above = interpolateRow(yTap.low);
                score = above + yTap.weight * (interpolateRow(yTap.high) - above);
            }
            accumulated = useMaximum ? std::max(accumulated, score) : accumulated + score;
        }
        map[index] = accumulated;
    }
};

}  // namespace dn::cuda
