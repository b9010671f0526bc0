#include "core/project/editing/polygon_tracing.h"

#include <opencv2/imgproc.hpp>

namespace dn {
namespace {

using Ring = std::vector<cv::Point>;

/// Returns the outlines and holes along pixel edges, with cv::RETR_CCOMP's hierarchy. OpenCV traces pixel centers, so
/// it is given a mask of twice the resolution, whose boundary pixels round to the corners.
std::vector<Ring> traceRings(const Region& region, std::vector<cv::Vec4i>& hierarchy) {
    const Box box = computeBounds(region);
    cv::Mat mask = cv::Mat::zeros(2 * box.height(), 2 * box.width(), CV_8U);
    for (const Span& span : region)
        mask(cv::Rect(2 * (span.x0 - box.x0), 2 * (span.y - box.y0), 2 * (span.x1 - span.x0), 2)) = 1;
    std::vector<Ring> rings;
    cv::findContours(mask, rings, hierarchy, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
    for (Ring& ring : rings) {
        for (cv::Point& point : ring) point = {box.x0 + (point.x + 1) / 2, box.y0 + (point.y + 1) / 2};
        ring.erase(std::ranges::unique(ring).begin(), ring.end());
        if (ring.front() == ring.back()) ring.pop_back();
    }
    return rings;
}

Ring simplifyRing(const Ring& ring) {
    constexpr std::size_t maxVertexCount = 100;
    // The ratio of area to perimeter is half of a thin ring's width; a tolerance near it would collapse the ring.
    const double maxTolerance = cv::contourArea(ring) / cv::arcLength(ring, true) / 2;
    Ring simplified;
    for (const double tolerance : {1.0, 1.4, 2.0, 2.8, 4.0, 5.6, 8.0}) {
        cv::approxPolyDP(ring, simplified, std::min(tolerance, maxTolerance), true);
        if (simplified.size() <= maxVertexCount) break;
    }
    return simplified.size() >= 3 ? simplified : ring;
}

/// Returns `outline` with a detour around each hole, from the vertex that is nearest to the hole's first.
std::vector<PointF> joinHoles(const Ring& outline, const std::vector<Ring>& holes) {
    std::vector<Ring> detours(outline.size());
    for (const Ring& hole : holes) {
        const auto nearest =
            std::ranges::min_element(outline, {}, [&hole](cv::Point point) { return cv::norm(point - hole.front()); });
        Ring& detour = detours[nearest - outline.begin()];
        detour.append_range(hole);
        detour.insert(detour.end(), {hole.front(), *nearest});
    }
    std::vector<PointF> vertices;
    for (std::size_t index = 0; index < outline.size(); ++index) {
        vertices.emplace_back(outline[index].x, outline[index].y);
        for (const cv::Point point : detours[index]) vertices.emplace_back(point.x, point.y);
    }
    return vertices;
}

}  // namespace

TracedPolygon tracePolygon(const Region& region) {
    constexpr int nextField = 0;
    constexpr int firstChildField = 2;
    constexpr int parentField = 3;
    std::vector<cv::Vec4i> hierarchy;
    const std::vector<Ring> rings = traceRings(region, hierarchy);
    double maxArea = 0;
    for (const Ring& ring : rings) maxArea = std::max(maxArea, cv::contourArea(ring));
    const auto isTooSmall = [minArea = std::min(64.0, maxArea / 2000)](const Ring& ring) {
        return cv::contourArea(ring) < minArea;
    };
    TracedPolygon result{{GeometryKind::polygon}, static_cast<int>(std::ranges::count_if(rings, isTooSmall))};
    for (std::size_t index = 0; index < rings.size(); ++index) {
        if (hierarchy[index][parentField] >= 0 || isTooSmall(rings[index])) continue;
        std::vector<Ring> holes;
        for (int hole = hierarchy[index][firstChildField]; hole >= 0; hole = hierarchy[hole][nextField]) {
            if (!isTooSmall(rings[hole])) holes.push_back(simplifyRing(rings[hole]));
        }
        result.geometry.parts.push_back(joinHoles(simplifyRing(rings[index]), holes));
    }
    return result;
}

}  // namespace dn
