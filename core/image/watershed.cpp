#include "core/image/watershed.h"

#include <array>
#include <ranges>

#include "core/domain/points.h"

namespace dn {
namespace {

/// Disjoint sets of pixels. Ids start at 1, and a lower id has a higher peak.
class SegmentForest {
public:
    explicit SegmentForest(const WatershedOptions& options) : options_(options) {}

    int segmentCount() const { return static_cast<int>(segments_.size()); }

    int addSegment(float peak) {
        segments_.push_back({segmentCount(), 0, peak});
        return segments_.back().parent;
    }

    int findRoot(int id) {
        while (segments_[id].parent != id) id = segments_[id].parent = segments_[segments_[id].parent].parent;
        return id;
    }

    void addPixel(int id) { ++segments_[findRoot(id)].area; }

    void mergeUnlessDistinct(int first, int second, float saddle) {
        const auto [higherId, lowerId] = std::minmax({findRoot(first), findRoot(second)});
        Segment& lower = segments_[lowerId];
        const bool isDistinct = lower.peak - saddle >= options_.minProminence && lower.peak >= options_.minPeak &&
                                lower.area >= options_.minArea;
        if (higherId == lowerId || isDistinct) return;
        lower.parent = higherId;
        segments_[higherId].area += lower.area;
    }

private:
    struct Segment {
        int parent = 0;
        int area = 0;
        float peak = 0;
    };

    WatershedOptions options_;
    std::vector<Segment> segments_{1};
};

struct PixelHeight {
    float height = 0;
    Point position;
};

std::vector<PixelHeight> sortPixelsByHeight(const FloatMap& heights, const Mask& mask) {
    std::vector<PixelHeight> pixels;
    for (int y = 0; y < mask.height(); ++y) {
        for (int x = 0; x < mask.width(); ++x) {
            if (mask.at(x, y) != 0) pixels.push_back({heights.at(x, y), {x, y}});
        }
    }
    std::ranges::stable_sort(pixels, std::greater(), &PixelHeight::height);
    return pixels;
}

/// Assigns `pixel` to the segment of its highest assigned neighbor, or to a new one.
void assignPixel(const PixelHeight& pixel, const FloatMap& heights, Raster<int>& ids, SegmentForest& forest) {
    const auto [x, y] = pixel.position;
    const auto neighbors = std::to_array<Point>({{x - 1, y}, {x + 1, y}, {x, y - 1}, {x, y + 1}});
    auto assigned = neighbors | std::views::filter([&](Point neighbor) {
                        return ids.bounds().contains(neighbor) && ids.at(neighbor.x, neighbor.y) != 0;
                    });
    const auto highest =
        std::ranges::max_element(assigned, {}, [&](Point point) { return heights.at(point.x, point.y); });
    const int id = highest == assigned.end() ? forest.addSegment(pixel.height) : ids.at(highest->x, highest->y);
    forest.addPixel(id);
    for (const Point neighbor : assigned) forest.mergeUnlessDistinct(id, ids.at(neighbor.x, neighbor.y), pixel.height);
    ids.at(x, y) = id;
}

}  // namespace

std::vector<CroppedMask> splitByWatershed(const FloatMap& heights, const Mask& mask, const WatershedOptions& options) {
    const std::vector<PixelHeight> pixels = sortPixelsByHeight(heights, mask);
    Raster<int> ids(mask.size());
    SegmentForest forest(options);
    for (const PixelHeight& pixel : pixels) assignPixel(pixel, heights, ids, forest);

    std::vector<CroppedMask> segments(forest.segmentCount());
    const auto getSegment = [&](Point point) -> CroppedMask& {
        return segments[forest.findRoot(ids.at(point.x, point.y))];
    };
    for (const auto& [height, position] : pixels) {
        Box& box = getSegment(position).box;
        box = unite(box, makePixelBox(position));
    }
    for (CroppedMask& segment : segments) segment.mask = Mask(segment.box.size());
    for (const auto& [height, position] : pixels) {
        CroppedMask& segment = getSegment(position);
        segment.mask.at(position.x - segment.box.x0, position.y - segment.box.y0) = 255;
    }
    std::erase_if(segments, [](const CroppedMask& segment) { return segment.box.empty(); });
    return segments;
}

}  // namespace dn
