#include "core/datasets/formats/common/shape_rasterizer.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/image/mat.h"
#include "core/image/polygon_fill.h"

namespace dn {
namespace {

/// Truncates a coordinate to a pixel index, as labelme's rasterizer does.
int toPixelCoordinate(double coordinate) {
    toSubpixel(coordinate);  // Throws if the coordinate is too large for an int.
    return static_cast<int>(coordinate);
}

void requireThreeVertices(const std::vector<PointF>& polygon) {
    if (polygon.size() < 3) throw Error(i18n::tr("a polygon requires at least 3 points"));
}

}  // namespace

Region fillCornerPolygon(std::span<const std::vector<PointF>> parts, Size imageSize) {
    Region region;
    for (const std::vector<PointF>& part : parts) {
        requireThreeVertices(part);
        region.append_range(rasterizePolygon(part, imageSize));
    }
    return normalizeRegion(std::move(region));
}

Region fillRowRuns(const RunLengths& runs, const Box& box, Size imageSize) {
    if (box.empty()) throw Error(i18n::tr("the mask's bounding box is empty"));
    if (box.longerSide() > 2 * Box::fromSize(imageSize).longerSide())
        throw Error(i18n::tr("the mask's bounding box is larger than the image"));
    return translateRegion(rowRunsToRegion(runs, box), {}, imageSize);
}

Region fillPixelPolygon(std::span<const std::vector<PointF>> parts, Size imageSize) {
    Region region;
    for (const std::vector<PointF>& part : parts) {
        requireThreeVertices(part);
        std::vector<std::vector<cv::Point>> outline(1);
        for (const PointF& vertex : part)
            outline[0].emplace_back(toPixelCoordinate(vertex.x), toPixelCoordinate(vertex.y));
        const cv::Rect extent = cv::boundingRect(outline[0]) & asRect(Box::fromSize(imageSize));
        if (extent.empty()) continue;
        const Box box = Box::fromSize({extent.width, extent.height}).translated(extent.x, extent.y);
        for (cv::Point& vertex : outline[0]) vertex -= extent.tl();
        CroppedMask shape{box, Mask(box.size())};
        cv::fillPoly(asMat(shape.mask), outline, 1);
        region.append_range(maskToRegion(shape, imageSize));
    }
    return normalizeRegion(std::move(region));
}

Region fillPixelDisc(PointF center, double radius, Size imageSize) {
    // The disc spans its bounding box, including both edge pixels.
    const Box box{toPixelCoordinate(center.x - radius), toPixelCoordinate(center.y - radius),
                  toPixelCoordinate(center.x + radius) + 1, toPixelCoordinate(center.y + radius) + 1};
    const double centerX = (box.x0 + box.x1) / 2.0;
    Region region;
    for (int y = std::max(box.y0, 0); y < std::min(box.y1, imageSize.height); ++y) {
        const double normalizedY = (2.0 * y + 1 - box.y0 - box.y1) / box.height();
        const double halfWidth = box.width() / 2.0 * std::sqrt(1 - normalizedY * normalizedY);
        region.push_back({y, static_cast<int>(std::lround(centerX - halfWidth)),
                          static_cast<int>(std::lround(centerX + halfWidth))});
    }
    return translateRegion(region, {}, imageSize);
}

Region strokePixelPath(std::span<const PointF> points, double width, Size imageSize) {
    std::vector<std::vector<PointF>> quadrilaterals;
    for (std::size_t end = 1; end < points.size(); ++end) {
        const PointF from = points[end - 1];
        const PointF to = points[end];
        const double length = std::hypot(to.x - from.x, to.y - from.y);
        if (length == 0) continue;
        const double normalScale = (width - 1) / 2 / length;
        const PointF normal{(from.y - to.y) * normalScale, (to.x - from.x) * normalScale};
        const auto offsetAlongNormal = [&](PointF point, double sign) {
            return PointF{point.x + sign * normal.x + 0.5, point.y + sign * normal.y + 0.5};
        };
        quadrilaterals.push_back({offsetAlongNormal(from, 1), offsetAlongNormal(to, 1), offsetAlongNormal(to, -1),
                                  offsetAlongNormal(from, -1)});
    }
    return fillPixelPolygon(quadrilaterals, imageSize);
}

Region fillPixelMask(const Raster<std::uint16_t>& mask, PointF topLeft, Size imageSize) {
    CroppedMask shape{mask.bounds().translated(toPixelCoordinate(topLeft.x), toPixelCoordinate(topLeft.y)),
                      Mask(mask.size())};
    std::ranges::transform(mask.pixels(), shape.mask.data(), [](std::uint16_t value) { return value != 0 ? 1 : 0; });
    return maskToRegion(shape, imageSize);
}

}  // namespace dn
