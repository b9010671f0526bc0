#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "core/domain/geometry.h"

namespace dn {

/// A 2D array in row-major order, without row padding.
template <class T>
class Raster {
public:
    Raster() = default;
    explicit Raster(Size size, T fill = {}) : size_(size), pixels_(static_cast<std::size_t>(size.area()), fill) {}

    Size size() const { return size_; }
    int width() const { return size_.width; }
    int height() const { return size_.height; }
    Box bounds() const { return Box::fromSize(size_); }
    bool empty() const { return pixels_.empty(); }

    T* data() { return pixels_.data(); }
    const T* data() const { return pixels_.data(); }
    T* row(int y) { return data() + std::ptrdiff_t{y} * size_.width; }
    const T* row(int y) const { return data() + std::ptrdiff_t{y} * size_.width; }
    T& at(int x, int y) { return row(y)[x]; }
    const T& at(int x, int y) const { return row(y)[x]; }
    std::span<T> pixels() { return pixels_; }
    std::span<const T> pixels() const { return pixels_; }

    /// Returns the values in `box`; pixels outside the raster are set to `fillValue`.
    Raster cropped(const Box& box, T fillValue = {}) const {
        Raster crop(box.size(), fillValue);
        crop.paste(*this, {-box.x0, -box.y0});
        return crop;
    }

    /// Copies `patch` to the position `topLeft`, clipped to this raster.
    void paste(const Raster& patch, Point topLeft) {
        const Box intersection = intersect(bounds(), patch.bounds().translated(topLeft.x, topLeft.y));
        for (int y = intersection.y0; y < intersection.y1; ++y) {
            std::copy_n(&patch.at(intersection.x0 - topLeft.x, y - topLeft.y), intersection.width(),
                        &at(intersection.x0, y));
        }
    }

    bool operator==(const Raster&) const = default;

private:
    Size size_;
    std::vector<T> pixels_;
};

struct Rgb {
    std::uint8_t r = 0;
    std::uint8_t g = 0;
    std::uint8_t b = 0;
    bool operator==(const Rgb&) const = default;
};

using ClassId = std::uint8_t;
using ObjectId = std::uint16_t;

/// Label of pixels that are excluded from the loss and from metrics.
inline constexpr ClassId ignoreId = 255;

using Image = Raster<Rgb>;           ///< As displayed: orientation applied, 8 bits per channel.
using LabelMap = Raster<ClassId>;    ///< Class ids.
using ObjectMap = Raster<ObjectId>;  ///< Object ids, 0 for none.
using Mask = Raster<std::uint8_t>;   ///< Non-zero inside.
using FloatMap = Raster<float>;

/// A mask that covers only `box` of its image.
struct CroppedMask {
    Box box;
    Mask mask;
};

}  // namespace dn
