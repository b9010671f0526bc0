#include "core/domain/geometry.h"

#include <cmath>

namespace dn {

Box intersect(const Box& a, const Box& b) {
    const Box intersection{std::max(a.x0, b.x0), std::max(a.y0, b.y0), std::min(a.x1, b.x1), std::min(a.y1, b.y1)};
    return intersection.empty() ? Box{} : intersection;
}

Box unite(const Box& a, const Box& b) {
    if (a.empty()) return b;
    if (b.empty()) return a;
    return {std::min(a.x0, b.x0), std::min(a.y0, b.y0), std::max(a.x1, b.x1), std::max(a.y1, b.y1)};
}

double computeIou(const Box& a, const Box& b) {
    const auto intersectionArea = intersect(a, b).area();
    return intersectionArea == 0
               ? 0.0
               : static_cast<double>(intersectionArea) / static_cast<double>(a.area() + b.area() - intersectionArea);
}

Box makeSquareCrop(const Box& box, double contextFactor) {
    const int side = std::max(1, static_cast<int>(std::lround(box.longerSide() * contextFactor)));
    const int x0 = static_cast<int>(std::floor((box.x0 + box.x1 - side) / 2.0));
    const int y0 = static_cast<int>(std::floor((box.y0 + box.y1 - side) / 2.0));
    return {x0, y0, x0 + side, y0 + side};
}

Size shrinkToArea(Size size, std::int64_t maxPixels) {
    if (size.area() <= maxPixels) return size;
    const double scale = std::sqrt(static_cast<double>(maxPixels) / static_cast<double>(size.area()));
    return {std::max(1, static_cast<int>(size.width * scale)), std::max(1, static_cast<int>(size.height * scale))};
}

}  // namespace dn
