#include "core/project/editing/split.h"

#include <map>
#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/image/run_scanner.h"

namespace dn {

std::vector<Region> splitAlongPath(const Region& object, std::span<const PointF> path, Size imageSize) {
    // Wide enough that pixels on opposite sides are not 8-connected.
    constexpr double cutWidth = 2;
    constexpr int minPartArea = 4;
    if (object.empty()) return {};
    const Box box = computeBounds(object);
    const CroppedMask objectMask = regionToMask(object, box);
    const CroppedMask cutMask = regionToMask(rasterizePath(path, cutWidth, imageSize), box);
    cv::Mat components;
    cv::Mat stats;
    cv::Mat centroids;
    const int componentCount =
        cv::connectedComponentsWithStats(asMat(objectMask.mask) & ~asMat(cutMask.mask), components, stats, centroids);

    std::vector<bool> isPart(componentCount);
    for (const Span& span : rasterizePath(path, cutWidth + 3, imageSize)) {
        const Box clipped = intersect({span.x0, span.y, span.x1, span.y + 1}, box);
        for (int x = clipped.x0; x < clipped.x1; ++x) {
            const int component = components.at<int>(span.y - box.y0, x - box.x0);
            isPart[component] = component != 0 && stats.at<int>(component, cv::CC_STAT_AREA) >= minPartArea;
        }
    }
    if (std::count(isPart.begin(), isPart.end(), true) < 2) return {};

    Mask unassigned(box.size());
    std::transform(components.begin<int>(), components.end<int>(), unassigned.data(),
                   [&](int component) { return isPart[component] ? 0 : 1; });
    cv::Mat distances;
    cv::Mat nearestPart;
    cv::distanceTransform(asMat(unassigned), distances, nearestPart, cv::DIST_L2, cv::DIST_MASK_5);
    std::map<int, Region> regionByPart;
    for (const Span& span : object) {
        const int* row = nearestPart.ptr<int>(span.y - box.y0);
        scanRuns(row, span.x0 - box.x0, span.x1 - box.x0, [&](int begin, int end, int part) {
            appendSpan(regionByPart[part], {span.y, begin + box.x0, end + box.x0});
        });
    }
    std::vector<Region> parts;
    parts.reserve(regionByPart.size());
    for (auto& entry : regionByPart) parts.push_back(std::move(entry.second));
    std::ranges::stable_sort(parts, std::greater(), computeArea);
    return parts;
}

}  // namespace dn
