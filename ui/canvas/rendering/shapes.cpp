#include "ui/canvas/rendering/shapes.h"

#include <cmath>
#include <utility>

#include "ui/canvas/rendering/overlay.h"

namespace dn {
namespace {

constexpr int pointRadius = 3;

Point mapToScreenPixel(const RenderTarget& target, PointF point) {
    // The bias makes the conversion round down, and is cheaper than std::floor.
    constexpr int bias = 500'000'000;
    const auto toPixel = [](double value) {
        return static_cast<int>(std::clamp(value + bias, 0.0, 2.0 * bias)) - bias;
    };
    return {toPixel((point.x - target.left) * target.scale), toPixel((point.y - target.top) * target.scale)};
}

void fillScreenBox(const RenderTarget& target, const Box& box, std::uint32_t color) {
    const int x0 = std::max(box.x0, target.area.x0);
    const int x1 = std::min(box.x1, target.area.x1);
    const int y1 = x0 < x1 ? std::min(box.y1, target.area.y1) : 0;
    for (int y = std::max(box.y0, target.area.y0); y < y1; ++y)
        std::fill(target.row(y) + x0, target.row(y) + x1, color);
}

void drawScreenFrame(const RenderTarget& target, const Box& box, int thickness, std::uint32_t color) {
    fillScreenBox(target, {box.x0, box.y0, box.x1, box.y0 + thickness}, color);
    fillScreenBox(target, {box.x0, box.y1 - thickness, box.x1, box.y1}, color);
    fillScreenBox(target, {box.x0, box.y0 + thickness, box.x0 + thickness, box.y1 - thickness}, color);
    fillScreenBox(target, {box.x1 - thickness, box.y0 + thickness, box.x1, box.y1 - thickness}, color);
}

/// Steps along the longer axis, within the target's area only.
void drawScreenLine(const RenderTarget& target, Point from, Point to, std::uint32_t color) {
    const bool isSteep = std::abs(to.y - from.y) > std::abs(to.x - from.x);
    const auto transpose = [isSteep](Point point) { return isSteep ? Point{point.y, point.x} : point; };
    from = transpose(from);
    to = transpose(to);
    const double slope = to.x == from.x ? 0 : static_cast<double>(to.y - from.y) / (to.x - from.x);
    const int last = std::min(std::max(from.x, to.x), transpose({target.area.x1, target.area.y1}).x);
    for (int x = std::max(std::min(from.x, to.x), transpose({target.area.x0, target.area.y0}).x); x <= last; ++x) {
        const Point pixel = transpose({x, from.y + static_cast<int>(std::lround((x - from.x) * slope))});
        fillScreenBox(target, {pixel.x - 1, pixel.y - 1, pixel.x + 1, pixel.y + 1}, color);
    }
}

void drawScreenPart(const RenderTarget& target, const std::vector<PointF>& part, GeometryKind kind,
                    std::uint32_t color) {
    Point previous = mapToScreenPixel(target, kind == GeometryKind::polygon ? part.back() : part.front());
    for (const PointF vertex : part) {
        const Point pixel = mapToScreenPixel(target, vertex);
        if (kind == GeometryKind::points) {
            const Box marker = Box{pixel.x, pixel.y, pixel.x + 1, pixel.y + 1}.expanded(pointRadius);
            fillScreenBox(target, marker, packArgb({}));
            fillScreenBox(target, marker.expanded(-1), color);
        } else {
            drawScreenLine(target, std::exchange(previous, pixel), pixel, color);
        }
    }
}

}  // namespace

Shape::Shape(ObjectPtr object) : object_(std::move(object)), classId_(object_->classId), kind_(object_->geometry.kind) {
    const Box bounds = object_->computeBounds();
    const bool isBox = kind_ == GeometryKind::box;
    topLeft_ = isBox ? object_->geometry.parts[0][0] : PointF(bounds.x0, bounds.y0);
    bottomRight_ = isBox ? object_->geometry.parts[0][1] : PointF(bounds.x1, bounds.y1);
}

void Shape::draw(const RenderTarget& target, Rgb color) const {
    const Point first = mapToScreenPixel(target, topLeft_);
    const Point last = mapToScreenPixel(target, bottomRight_);
    const Box area = target.area.expanded(pointRadius + 1);
    if (last.x < area.x0 || first.x > area.x1 || last.y < area.y0 || first.y > area.y1) return;
    if (kind_ == GeometryKind::box) {
        constexpr int minThickSide = 24;
        const Box box{first.x, first.y, std::max(last.x, first.x + 1), std::max(last.y, first.y + 1)};
        const bool isThick = std::min(box.width(), box.height()) >= minThickSide;
        if (isThick) drawScreenFrame(target, box.expanded(-2), 1, packArgb({}));
        return drawScreenFrame(target, box, isThick ? 2 : 1, packArgb(color));
    }
    for (const auto& part : object_->geometry.parts) {
        if (!part.empty()) drawScreenPart(target, part, kind_, packArgb(color));
    }
}

}  // namespace dn
