#include "core/nn/similarity/instance_decoder.h"

#include <opencv2/imgproc.hpp>
#include <ranges>
#include <utility>

#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/image/watershed.h"
#include "core/nn/similarity/cell_masks.h"
#include "core/nn/similarity/convex_parts.h"
#include "core/nn/similarity/filter_bank.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

/// The standard deviation of the blur of depth maps, as a fraction of the object's side.
constexpr double depthBlurFraction = 0.06;

/// The prominence that measureProminence returns for a convex object.
constexpr float convexProminence = 0.07F;

double computeSmallestObjectSide(std::span<const LabeledTile> tiles) {
    const auto getMedian = [](const std::vector<double>& sorted) { return sorted[sorted.size() / 2]; };
    return std::exp(std::ranges::min(listLogAreas(tiles) | std::views::values | std::views::transform(getMedian)) / 2);
}

/// Returns the smallest prominence at which the watershed would not split `object`: low for a convex shape, and high
/// for a branched one.
float measureProminence(const CroppedMask& object, Size tileSize, double objectSide) {
    const FloatMap depth = blurMap(computeObjectDepth(object, tileSize), depthBlurFraction * objectSide);
    const auto countSegments = [&](float prominence) {
        return splitByWatershed(depth, object.mask, {.minProminence = prominence, .minPeak = 0.1F}).size();
    };
    const std::size_t componentCount = countSegments(1);
    for (const float prominence : {convexProminence, 0.15F, 0.3F, 0.5F, 0.7F}) {
        if (countSegments(prominence) == componentCount) return prominence;
    }
    return 1;
}

float measureMedianProminence(std::span<const LabeledTile> tiles, double objectSide) {
    constexpr int maxLabelsPerClass = 5;
    std::vector<float> prominences;
    for (const LabeledTile& tile : tiles) {
        for (const auto& masks : tile.labelsByClass | std::views::values) {
            for (const CroppedMask& mask : masks | std::views::stride(1 + masks.size() / (maxLabelsPerClass + 1)))
                prominences.push_back(measureProminence(mask, tile.size(), objectSide));
        }
    }
    std::ranges::sort(prominences);
    return prominences[prominences.size() / 2];
}

void fillSmallHoles(FloatMap& foreground, double maxArea) {
    cv::Mat ids;
    cv::Mat statistics;
    cv::Mat centers;
    cv::connectedComponentsWithStats(asMat(foreground) <= 0.5, ids, statistics, centers, 4);
    for (auto [probability, id] : std::views::zip(foreground.pixels(), std::span(ids.ptr<int>(), ids.total()))) {
        if (id != 0 && statistics.at<int>(id, cv::CC_STAT_AREA) < maxArea) probability = 0.6F;
    }
}

}  // namespace

InstanceDecoder::InstanceDecoder(std::span<const LabeledTile> tiles)
    : objectSide_(computeSmallestObjectSide(tiles)), minProminence_(measureMedianProminence(tiles, objectSide_)) {}

ObjectMaps InstanceDecoder::computeMaps(const Tensor& logits, const Mask& excluded) const {
    const Tensor probabilities = logits.sigmoid();
    ObjectMaps maps{blurMap(toFloatMap(probabilities[0]), std::min(1.2, objectSide_ / 10)),
                    blurMap(toFloatMap(probabilities[1]), depthBlurFraction * objectSide_)};
    // The gaps in a branched object are real.
    fillSmallHoles(maps.foreground, (minProminence_ < 0.2F ? 0.1 : 0.005) * objectSide_ * objectSide_);
    asMat(maps.foreground).setTo(0, asMat(excluded));
    return maps;
}

std::vector<CroppedMask> InstanceDecoder::splitIntoObjects(const ObjectMaps& maps) const {
    Mask isForeground(maps.foreground.size());
    cv::compare(asMat(maps.foreground), 0.5, asMat(isForeground), cv::CMP_GT);
    // The predicted depth has valleys at visible edges between objects. The geometric one has them at constrictions,
    // and keeps a convex object whole even if it is much larger than the examples.
    constexpr double geometryWeight = 0.6;
    FloatMap heights = blurMap(computeInsideDistances(isForeground), 1);
    cv::addWeighted(asMat(heights), geometryWeight / (objectSide_ / 2), asMat(maps.depth), 1 - geometryWeight, 0,
                    asMat(heights));
    const double typicalArea = objectSide_ * objectSide_;
    std::vector<CroppedMask> objects =
        splitByWatershed(heights, isForeground, {minProminence_, 0.3F, static_cast<int>(0.04 * typicalArea)});
    if (minProminence_ == convexProminence) {
        for (const CroppedMask& object : std::exchange(objects, {}))
            objects.append_range(splitIntoConvexParts(object, heights, static_cast<int>(0.01 * typicalArea)));
    }
    std::erase_if(objects, [&](const CroppedMask& object) {
        return static_cast<double>(countPixels(object)) < 0.02 * typicalArea;
    });
    return objects;
}

std::map<ClassId, std::vector<double>> listLogAreas(std::span<const LabeledTile> tiles) {
    std::map<ClassId, std::vector<double>> logAreas;
    for (const LabeledTile& tile : tiles) {
        for (const auto& [classId, masks] : tile.labelsByClass) {
            for (const CroppedMask& mask : masks) logAreas[classId].push_back(std::log(countPixels(mask)));
        }
    }
    for (auto& values : logAreas | std::views::values) std::ranges::sort(values);
    return logAreas;
}

}  // namespace dn
