#pragma once

#include "core/domain/raster.h"

namespace dn {

/// Resamples `box` of the image to `size`, with black outside the image. Downscaling averages; upscaling is bilinear.
Image resampleImage(const Image& image, const Box& box, Size size);

/// Like resampleImage, for float values; `box` must lie inside `map`.
FloatMap resampleValues(const FloatMap& map, const Box& box, Size size);

/// Nearest-neighbor resampling for ids, which must not be interpolated: samples at each output pixel's center.
template <class T>
Raster<T> resampleIds(const Raster<T>& ids, const Box& box, Size size, T fillValue = {}) {
    const auto toSourceIndex = [](int index, int start, int length, int count) {
        return start + static_cast<int>((std::int64_t{2} * index + 1) * length / (std::int64_t{2} * count));
    };
    std::vector<int> columns(size.width);
    for (int x = 0; x < size.width; ++x) columns[x] = toSourceIndex(x, box.x0, box.width(), size.width);
    Raster<T> result(size, fillValue);
    for (int y = 0; y < size.height; ++y) {
        const int row = toSourceIndex(y, box.y0, box.height(), size.height);
        if (row < 0 || row >= ids.height()) continue;
        for (int x = 0; x < size.width; ++x) {
            if (columns[x] >= 0 && columns[x] < ids.width()) result.at(x, y) = ids.at(columns[x], row);
        }
    }
    return result;
}

}  // namespace dn
