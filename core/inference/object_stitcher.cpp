#include "core/inference/object_stitcher.h"

#include <numeric>
#include <opencv2/imgproc.hpp>
#include <ranges>
#include <utility>

#include "core/image/bilinear.h"
#include "core/image/mat.h"

namespace dn {
namespace {

/// Samples the seed's mask at the cell centers of `size`, which covers `region`.
Mask sampleSeed(const ObjectSeed& seed, const Box& region, Size size) {
    const Grid grid(region, size);
    const Box cells = grid.mapToCells(seed.box);
    const auto toMaskIndex = [](double position, int start, int length, int cellCount) {
        return std::min(static_cast<int>((position - start) * cellCount / length), cellCount - 1);
    };
    Mask samples(size);
    for (int y = cells.y0; y < cells.y1; ++y) {
        const int row = toMaskIndex(grid.yAxis.getCellCenter(y), seed.box.y0, seed.box.height(), seed.mask.height());
        for (int x = cells.x0; x < cells.x1; ++x) {
            samples.at(x, y) = seed.mask.at(
                toMaskIndex(grid.xAxis.getCellCenter(x), seed.box.x0, seed.box.width(), seed.mask.width()), row);
        }
    }
    return samples;
}

/// Returns the IoU of two seeds within `overlap`. Only connected components that both seeds cover count, since one tile
/// may see two arms of an object where the other also sees their junction.
double computeOverlapIou(const ObjectSeed& a, const ObjectSeed& b, const Box& overlap) {
    if (a.mask.empty() || b.mask.empty()) return computeIou(intersect(a.box, overlap), intersect(b.box, overlap));
    const Box region = intersect(unite(a.box, b.box), overlap);
    const Size size = shrinkToArea(region.size(), maxWindowPixels);
    const Mask first = sampleSeed(a, region, size);
    const Mask second = sampleSeed(b, region, size);
    cv::Mat components;
    const int componentCount = cv::connectedComponents(asMat(first) | asMat(second), components, 8, CV_32S);
    std::vector<int> areas(componentCount);
    std::vector<int> commonAreas(componentCount);
    for (const auto [component, inFirst, inSecond] :
         std::views::zip(std::span(components.ptr<int>(), components.total()), first.pixels(), second.pixels())) {
        ++areas[component];
        if (inFirst != 0 && inSecond != 0) ++commonAreas[component];
    }
    double unionArea = 0;
    for (const auto [area, commonArea] : std::views::zip(areas, commonAreas)) unionArea += commonArea > 0 ? area : 0;
    return std::reduce(commonAreas.begin(), commonAreas.end()) / std::max(unionArea, 1.0);
}

}  // namespace

bool isTruncatedByWindow(const Box& box, const Box& window, Size imageSize, int margin) {
    return (window.x0 > 0 && box.x0 <= window.x0 + margin) || (window.y0 > 0 && box.y0 <= window.y0 + margin) ||
           (window.x1 < imageSize.width && box.x1 >= window.x1 - margin) ||
           (window.y1 < imageSize.height && box.y1 >= window.y1 - margin);
}

// A predicted mask may end slightly before the tile's edge.
ObjectStitcher::ObjectStitcher(Size imageSize, const WorkingScale& scale)
    : tiling_(imageSize, scale), edgeMargin_(scale.zoom > 0 ? static_cast<int>(scale.overlap / scale.zoom / 8) : 0) {}

void ObjectStitcher::add(const Box& window, std::vector<ObjectSeed> objects) {
    for (ObjectSeed& seed : objects) {
        const bool isTruncated = isTruncatedByWindow(seed.box, window, tiling_.imageSize(), edgeMargin_);
        parts_.push_back({std::move(seed), static_cast<int>(windows_.size()), isTruncated});
    }
    windows_.push_back(window);
    tileStarts_.push_back(static_cast<int>(parts_.size()));
}

void ObjectStitcher::matchTiles(int tileIndex, int otherTileIndex, std::vector<Link>& links) {
    constexpr double minIou = 0.5;
    const Box overlap = intersect(windows_[tileIndex], windows_[otherTileIndex]);
    if (overlap.empty()) return;
    for (int index = tileStarts_[tileIndex]; index < tileStarts_[tileIndex + 1]; ++index) {
        Part& part = parts_[index];
        if (!part.isTruncated || intersect(part.seed.box, overlap).empty()) continue;
        for (int otherIndex = tileStarts_[otherTileIndex]; otherIndex < tileStarts_[otherTileIndex + 1]; ++otherIndex) {
            const Part& other = parts_[otherIndex];
            const std::int64_t commonArea = intersect(part.seed.box, other.seed.box).area();
            if (commonArea == 0 || other.seed.classId != part.seed.classId || (other.isTruncated && otherIndex < index))
                continue;
            const double iou = computeOverlapIou(part.seed, other.seed, overlap);
            if (iou <= minIou) continue;
            if (other.isTruncated) {
                links.push_back({iou * std::min(part.seed.objectness, other.seed.objectness), index, otherIndex});
            } else if (2 * commonArea > part.seed.box.area()) {
                part.isDuplicate = true;
            }
        }
    }
}

std::vector<ObjectStitcher::Link> ObjectStitcher::matchParts() {
    std::vector<Link> links;
    for (int tileIndex = 0; tileIndex < std::ssize(windows_); ++tileIndex) {
        for (int otherTileIndex = 0; otherTileIndex < std::ssize(windows_); ++otherTileIndex) {
            if (otherTileIndex != tileIndex) matchTiles(tileIndex, otherTileIndex, links);
        }
    }
    std::erase_if(
        links, [this](const Link& link) { return parts_[link.first].isDuplicate || parts_[link.second].isDuplicate; });
    return links;
}

std::vector<std::vector<int>> ObjectStitcher::groupParts(std::vector<Link> links) const {
    std::vector<std::vector<int>> groups(parts_.size());
    std::vector<int> groupIndices(parts_.size());
    for (int index = 0; index < std::ssize(parts_); ++index) {
        groupIndices[index] = index;
        if (parts_[index].isTruncated && !parts_[index].isDuplicate) groups[index] = {index};
    }
    const auto getTileIndex = [this](int index) { return parts_[index].tileIndex; };
    std::ranges::stable_sort(links, std::greater(), &Link::strength);
    for (const Link& link : links) {
        int target = groupIndices[link.first];
        int source = groupIndices[link.second];
        if (target == source) continue;
        // Overlapping boxes of one tile are alternatives, which would otherwise all be chained together.
        if (parts_[link.first].seed.mask.empty() &&
            std::ranges::find_first_of(groups[target], groups[source], {}, getTileIndex, getTileIndex) !=
                groups[target].end())
            continue;
        if (groups[target].size() < groups[source].size()) std::swap(target, source);
        for (const int index : groups[source]) groupIndices[index] = target;
        groups[target].append_range(std::exchange(groups[source], {}));
    }
    return groups;
}

std::vector<ObjectSeed> ObjectStitcher::finish() && {
    const std::vector<std::vector<int>> groups = groupParts(matchParts());
    std::vector<ObjectSeed> seeds;
    for (Part& part : parts_) {
        if (!part.isTruncated && isOwned(part)) seeds.push_back(std::move(part.seed));
    }
    for (int groupCount = 0; const std::vector<int>& group : groups) {
        if (std::ranges::none_of(group, [this](int index) { return isOwned(parts_[index]); })) continue;
        ++groupCount;
        for (const int index : group) seeds.emplace_back(std::move(parts_[index].seed)).group = groupCount;
    }
    return seeds;
}

}  // namespace dn
