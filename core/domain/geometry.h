#pragma once

#include <algorithm>
#include <cstdint>

namespace dn {

struct Point {
    int x = 0;
    int y = 0;
    bool operator==(const Point&) const = default;
};

struct Size {
    int width = 0;
    int height = 0;
    std::int64_t area() const { return std::int64_t{width} * height; }
    bool operator==(const Size&) const = default;
};

/// A rectangle in pixels of the displayed image; x1 and y1 are exclusive. It may extend beyond the image.
struct Box {
    int x0 = 0;
    int y0 = 0;
    int x1 = 0;
    int y1 = 0;

    static Box fromSize(Size size) { return {0, 0, size.width, size.height}; }
    int width() const { return x1 - x0; }
    int height() const { return y1 - y0; }
    int longerSide() const { return std::max(width(), height()); }
    Size size() const { return {width(), height()}; }
    Point center() const { return {x0 + width() / 2, y0 + height() / 2}; }
    bool empty() const { return x1 <= x0 || y1 <= y0; }
    std::int64_t area() const { return empty() ? 0 : size().area(); }
    bool contains(Point point) const { return point.x >= x0 && point.x < x1 && point.y >= y0 && point.y < y1; }
    Box translated(int dx, int dy) const { return {x0 + dx, y0 + dy, x1 + dx, y1 + dy}; }
    Box expanded(int margin) const { return {x0 - margin, y0 - margin, x1 + margin, y1 + margin}; }
    bool operator==(const Box&) const = default;
};

/// Ratio of a crop's side to the longer side of its box, as in the DeconvNet paper.
inline constexpr double cropContextFactor = 1.2;

/// Returns the intersection, or Box{} if the boxes are disjoint.
Box intersect(const Box& a, const Box& b);

/// Returns the bounding box of `a` and `b`; an empty box is ignored.
Box unite(const Box& a, const Box& b);

/// Intersection over union.
double computeIou(const Box& a, const Box& b);

/// Returns the square with the same center as `box` and a side of `contextFactor` times its longer side.
Box makeSquareCrop(const Box& box, double contextFactor = cropContextFactor);

/// Scales `size` down, preserving the aspect ratio, to an area of at most `maxPixels`.
Size shrinkToArea(Size size, std::int64_t maxPixels);

}  // namespace dn
