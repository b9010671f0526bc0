#include "core/project/labels/object_record.h"

#include <cmath>

namespace dn {

Geometry makeBoxGeometry(PointF topLeft, PointF bottomRight) { return {GeometryKind::box, {{topLeft, bottomRight}}}; }

void ObjectRecord::setRegion(Region newRegion, Author newAuthor) {
    if (newRegion == region) return;
    setGeometry(geometry.kind == GeometryKind::polyline ? geometry : Geometry{}, std::move(newRegion), newAuthor);
}

void ObjectRecord::setGeometry(Geometry newGeometry, Region newRegion, Author newAuthor) {
    geometry = std::move(newGeometry);
    region = std::move(newRegion);
    author = newAuthor;
    hasSourceGeometry = false;
}

Box ObjectRecord::computeBounds() const {
    if (!region.empty()) return dn::computeBounds(region);
    const auto toPixel = [](double coordinate) {
        constexpr double maxMagnitude = 1e9;
        return static_cast<int>(std::clamp(coordinate, -maxMagnitude, maxMagnitude));
    };
    std::optional<Box> box;
    for (const auto& part : geometry.parts) {
        for (const PointF point : part) {
            const Box cell{toPixel(std::floor(point.x)), toPixel(std::floor(point.y)), toPixel(std::ceil(point.x)),
                           toPixel(std::ceil(point.y))};
            box = box ? Box{std::min(box->x0, cell.x0), std::min(box->y0, cell.y0), std::max(box->x1, cell.x1),
                            std::max(box->y1, cell.y1)}
                      : cell;
        }
    }
    return box ? Box{box->x0, box->y0, std::max(box->x1, box->x0 + 1), std::max(box->y1, box->y0 + 1)} : Box{};
}

}  // namespace dn
