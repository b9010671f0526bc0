#include "core/inference/edge_refinement.h"

#include <cmath>
#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/crf/dense_crf.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"

namespace dn {
namespace {

/// Runs a two-class CRF whose prior is the blurred `mask`, so only pixels within about `radius` of its boundary change.
Mask refineTile(const Image& pixels, const Mask& mask, int radius, const Task& task) {
    constexpr float minProbability = 1e-4F;
    FloatMap blurred(mask.size());
    cv::Mat(asMat(mask) != 0).convertTo(asMat(blurred), CV_32F, 1.0 / 255);
    // Three box filters approximate a Gaussian with a sigma of half the radius, in a time that is independent of it.
    for (int pass = 0; pass < 3; ++pass) cv::blur(asMat(blurred), asMat(blurred), {radius | 1, radius | 1});
    ScoreMap prior(mask.size(), 2);
    for (const auto& [index, value] : std::views::enumerate(blurred.pixels())) {
        const float inside = std::clamp(value, minProbability, 1 - minProbability);
        prior.data()[2 * index] = 1 - inside;
        prior.data()[2 * index + 1] = inside;
    }
    const ScoreMap marginals =
        runDenseCrf(pixels, prior, {.smoothWeight = 1, .edgeSigma = 3.0 * radius, .colorSigma = 8}, task);
    Mask result(mask.size());
    for (const auto& [index, value] : std::views::enumerate(result.pixels()))
        value = marginals.data()[2 * index + 1] > 0.5F ? 255 : 0;
    return result;
}

/// Returns the bounding box of the pixels of `tile` that are within `radius` of the boundary of `mask`.
Box findBoundaryBand(const CroppedMask& mask, const Box& tile, int radius, const Box& imageBounds) {
    const Box region = intersect(tile.expanded(radius), imageBounds);
    CroppedMask boundary{region, extractMask(mask, region)};
    cv::morphologyEx(asMat(boundary.mask).clone(), asMat(boundary.mask), cv::MORPH_GRADIENT, cv::Mat());
    const Box bounds = computeTightBounds(boundary);
    return bounds.empty() ? Box{} : intersect(bounds.expanded(radius), tile);
}

}  // namespace

CroppedMask refineMaskEdges(const Image& image, const CroppedMask& mask, double cellSide, const Task& task) {
    // With finer cells the model's own edges are more accurate than the CRF's.
    constexpr double minCellSide = 3;
    if (cellSide < minCellSide || mask.box.empty()) return mask;
    const int radius = static_cast<int>(std::lround(2 * cellSide));
    const Box box = intersect(mask.box.expanded(radius), image.bounds());
    CroppedMask result{box, extractMask(mask, box)};
    // Tiles bound the memory, and only those on the boundary take time.
    const int tileSide = std::max(256, 8 * radius);
    for (int y = box.y0; y < box.y1; y += tileSide) {
        for (int x = box.x0; x < box.x1; x += tileSide) {
            task.throwIfStopped();
            const Box tile = intersect(Box::fromSize({tileSide, tileSide}).translated(x, y), box);
            const Box band = findBoundaryBand(mask, tile, radius, image.bounds());
            if (band.empty()) continue;
            const Box context = intersect(band.expanded(radius), image.bounds());
            const CroppedMask refined{context,
                                      refineTile(image.cropped(context), extractMask(mask, context), radius, task)};
            result.mask.paste(extractMask(refined, band), {band.x0 - box.x0, band.y0 - box.y0});
        }
    }
    return result;
}

}  // namespace dn
