#include "core/nn/similarity/convex_parts.h"

#include <opencv2/imgproc.hpp>

#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/image/watershed.h"

namespace dn {
namespace {

/// Whether `mask` is connected, and no point of its outline lies deep inside its convex hull.
bool isNearlyConvex(const CroppedMask& mask) {
    const double maxDepth = std::max(1.0, 0.09 * std::sqrt(countPixels(mask)));
    std::vector<std::vector<cv::Point>> contours;
    cv::findContours(asMat(mask.mask), contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    if (contours.size() != 1) return false;
    std::vector<cv::Point> hull;
    cv::convexHull(contours.front(), hull);
    return std::ranges::all_of(contours.front(),
                               [&](cv::Point point) { return cv::pointPolygonTest(hull, point, true) <= maxDepth; });
}

CroppedMask uniteMasks(const CroppedMask& first, const CroppedMask& second) {
    const Box box = unite(first.box, second.box);
    CroppedMask result{box, extractMask(first, box)};
    asMat(result.mask).setTo(255, asMat(extractMask(second, box)));
    return result;
}

/// Returns whether `part` was merged into one of `parts`.
bool mergeIfConvex(std::vector<CroppedMask>& parts, const CroppedMask& part) {
    for (CroppedMask& other : parts) {
        if (intersect(other.box.expanded(1), part.box).empty()) continue;
        if (CroppedMask merged = uniteMasks(other, part); isNearlyConvex(merged)) {
            other = std::move(merged);
            return true;
        }
    }
    return false;
}

}  // namespace

std::vector<CroppedMask> splitIntoConvexParts(const CroppedMask& object, const FloatMap& heights, int minPartArea) {
    if (isNearlyConvex(object)) return {object};
    std::vector<CroppedMask> parts;
    for (CroppedMask& part : splitByWatershed(heights.cropped(object.box), object.mask, {0.005F, 0.3F, minPartArea})) {
        part.box = part.box.translated(object.box.x0, object.box.y0);
        if (!mergeIfConvex(parts, part)) parts.push_back(std::move(part));
    }
    return parts;
}

}  // namespace dn
