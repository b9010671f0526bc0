#include "core/datasets/formats/common/shapes.h"

#include <opencv2/imgproc.hpp>
#include <ranges>
#include <set>
#include <utility>

#include "core/image/mat.h"
#include "core/image/polygon_fill.h"
#include "core/project/editing/vertices.h"

namespace dn {
namespace {

/// Traces the region after upsampling it by `scale`, 1 or 2. After 2x upsampling, each contour pixel touches exactly
/// one corner of the original grid.
ShapeContours traceOuterContours(const Region& region, int scale) {
    const CroppedMask shape = regionToMask(region, computeBounds(region));
    cv::Mat mask;
    cv::resize(asMat(shape.mask), mask, {}, scale, scale, cv::INTER_NEAREST);
    ShapeContours result;
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(mask, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    cv::Mat filled = cv::Mat::zeros(mask.size(), CV_8U);
    for (const std::vector<cv::Point>& contour : contours) {
        cv::fillPoly(filled, std::vector<std::vector<cv::Point>>{contour}, 1);
        std::vector<PointF>& part = result.parts.emplace_back();
        for (const cv::Point& point : contour)
            part.emplace_back((point.x + scale - 1) / scale + shape.box.x0,
                              (point.y + scale - 1) / scale + shape.box.y0);
        part.erase(std::unique(part.begin(), part.end()), part.end());
    }
    result.hasHoles = cv::countNonZero(filled) != cv::countNonZero(mask);
    return result;
}

void requireCoordinatesInRange(std::span<const PointF> points) {
    for (const PointF& point : points) {
        toSubpixel(point.x);
        toSubpixel(point.y);
    }
}

}  // namespace

ShapeContours traceCenterContours(const Region& region) { return traceOuterContours(region, 1); }

ShapeContours traceCornerContours(const Region& region) { return traceOuterContours(region, 2); }

std::size_t countComponents(const Region& region) {
    if (region.empty()) return 0;
    const CroppedMask shape = regionToMask(region, computeBounds(region));
    cv::Mat components;
    return cv::connectedComponents(asMat(shape.mask), components, 8, CV_32S) - 1;
}

std::pair<PointF, PointF> computeVertexBounds(std::span<const std::vector<PointF>> parts) {
    const auto [left, right] = std::ranges::minmax(parts | std::views::join, {}, &PointF::x);
    const auto [top, bottom] = std::ranges::minmax(parts | std::views::join, {}, &PointF::y);
    return {{left.x, top.y}, {right.x, bottom.y}};
}

Geometry makeBoundingBoxGeometry(const std::vector<PointF>& points) {
    requireCoordinatesInRange(points);
    const auto [topLeft, bottomRight] = computeVertexBounds({&points, 1});
    return makeBoxGeometry(topLeft, bottomRight);
}

Region strokeGeometry(const Geometry& geometry, Size imageSize) {
    const std::span points = geometry.parts.front();
    requireCoordinatesInRange(points);
    toSubpixel(geometry.width);
    return geometry.width > 0 ? rasterizeGeometry(geometry, imageSize) : Region();
}

Region uniteObjectRegions(std::span<const ObjectPtr> objects) {
    Region region;
    for (const ObjectPtr& object : objects) region.append_range(object->region);
    return normalizeRegion(std::move(region));
}

std::vector<std::vector<IndexedSpan>> groupSpansByRow(std::span<const ObjectPtr> objects, int height) {
    std::vector<std::vector<IndexedSpan>> rows(height);
    for (int index = 0; index < std::ssize(objects); ++index) {
        for (const Span& span : objects[index]->region) rows[span.y].push_back({index, span.x0, span.x1});
    }
    return rows;
}

std::vector<Overlap> findOverlaps(std::span<const ObjectPtr> objects, Size imageSize) {
    std::set<Overlap> overlaps;
    std::vector<int> topIndices(imageSize.width);
    for (const std::vector<IndexedSpan>& row : groupSpansByRow(objects, imageSize.height)) {
        if (row.size() < 2) continue;
        std::ranges::fill(topIndices, -1);
        for (const auto& [upper, x0, x1] : row) {
            int previous = -1;
            for (int x = x0; x < x1; ++x) {
                const int lower = std::exchange(topIndices[x], upper);
                if (lower != previous && lower >= 0) overlaps.insert({upper, lower});
                previous = lower;
            }
        }
    }
    return {overlaps.begin(), overlaps.end()};
}

}  // namespace dn
