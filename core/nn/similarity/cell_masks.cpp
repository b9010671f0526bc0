#include "core/nn/similarity/cell_masks.h"

#include <numbers>
#include <opencv2/imgproc.hpp>

#include "core/image/cropped_mask.h"
#include "core/image/mat.h"

namespace dn {
namespace {

void appendCellSamples(const CroppedMask& mask, Size size, std::int64_t count, std::vector<std::int64_t>& indices) {
    std::vector<cv::Point> cells;
    if (!mask.box.empty()) cv::findNonZero(asMat(mask.mask), cells);
    if (cells.empty()) return;
    for (std::int64_t index = 0; index < count; ++index) {
        // Unlike a constant stride, multiples of the golden ratio cannot align with the rows.
        const double position = (static_cast<double>(index) + 0.5) * std::numbers::phi;
        const cv::Point cell =
            cells[static_cast<std::size_t>((position - std::floor(position)) * static_cast<double>(cells.size()))];
        indices.push_back(std::int64_t{cell.y + mask.box.y0} * size.width + cell.x + mask.box.x0);
    }
}

}  // namespace

void drawMask(Mask& target, const CroppedMask& mask) {
    if (!mask.box.empty()) asMat(target)(asRect(mask.box)).setTo(255, asMat(mask.mask));
}

Mask drawMasks(std::span<const CroppedMask> masks, Size size) {
    Mask result(size);
    for (const CroppedMask& mask : masks) drawMask(result, mask);
    return result;
}

FloatMap computeInsideDistances(const Mask& mask) {
    FloatMap distances(mask.size());
    cv::Mat values = asMat(distances);
    cv::distanceTransform(asMat(mask), values, cv::DIST_L2, cv::DIST_MASK_5);
    // The distance is unbounded in a mask without zeros.
    constexpr double maxDistance = 10'000;
    cv::min(values, maxDistance, values);
    return distances;
}

FloatMap computeOutsideDistances(const Mask& mask) {
    Mask complement(mask.size());
    cv::compare(asMat(mask), 0, asMat(complement), cv::CMP_EQ);
    return computeInsideDistances(complement);
}

FloatMap computeObjectDepth(const CroppedMask& object, Size size) {
    const Box padded = intersect(object.box.expanded(1), Box::fromSize(size));
    FloatMap depth =
        computeInsideDistances(extractMask(object, padded)).cropped(object.box.translated(-padded.x0, -padded.y0));
    cv::normalize(asMat(depth), asMat(depth), 1, 0, cv::NORM_INF);
    return depth;
}

FloatMap drawObjectDepths(std::span<const CroppedMask> objects, Size size) {
    FloatMap depths(size);
    for (const CroppedMask& object : objects) {
        const FloatMap depth = computeObjectDepth(object, size);
        asMat(depth).copyTo(asMat(depths)(asRect(object.box)), asMat(object.mask));
    }
    return depths;
}

Tensor sampleCells(const CroppedMask& mask, Size size, std::int64_t count) {
    return sampleCells(std::span(&mask, 1), size, count);
}

Tensor sampleCells(std::span<const CroppedMask> masks, Size size, std::int64_t countPerMask) {
    std::vector<std::int64_t> indices;
    for (const CroppedMask& mask : masks) appendCellSamples(mask, size, countPerMask, indices);
    return torch::tensor(indices, torch::kLong);
}

}  // namespace dn
