#include "core/nn/similarity/outline_refinement.h"

#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/domain/parallel.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/nn/similarity/cell_masks.h"

namespace dn {
namespace {

struct ClickedOutline {
    CroppedMask mask;
    double confidence = 0;
    double agreement = 0;  ///< The IoU with the mask that was clicked.
};

/// Returns the centroid, rounded to a multiple of `step` so that a refit usually repeats the click, or else the
/// innermost pixel if the centroid is near the edge.
Point selectClick(const CroppedMask& mask, int step) {
    const Box box = mask.box.expanded(1);
    const FloatMap distances = computeInsideDistances(extractMask(mask, box));
    double maxDistance = 0;
    cv::Point innermost;
    cv::minMaxLoc(asMat(distances), nullptr, &maxDistance, nullptr, &innermost);
    const cv::Moments moments = cv::moments(asMat(mask.mask), true);
    const auto roundToStep = [step](double position) { return static_cast<int>(std::lround(position / step)) * step; };
    const Point centroid{roundToStep(mask.box.x0 + moments.m10 / moments.m00),
                         roundToStep(mask.box.y0 + moments.m01 / moments.m00)};
    const bool isDeep =
        box.contains(centroid) && distances.at(centroid.x - box.x0, centroid.y - box.y0) >= 0.6 * maxDistance;
    return isDeep ? centroid : Point{box.x0 + innermost.x, box.y0 + innermost.y};
}

/// Returns SAM's best mask for a click on `mask`; it is empty if none resembles `mask`.
ClickedOutline clickObject(const CroppedMask& mask, const FeatureTile& tile, double objectSide) {
    constexpr double minAgreement = 0.25;
    const double typicalSide = objectSide * tile.window.width() / tile.size().width;
    // The context doubles for a large object. It is quantized for the same reason as the click.
    int contextSide = static_cast<int>(std::exp2(std::round(2 * std::log2(5 * typicalSide)) / 2));
    while (contextSide < 2.5 * mask.box.longerSide()) contextSide *= 2;
    const auto rankOutline = [](const ClickedOutline& outline) { return outline.confidence + 0.2 * outline.agreement; };
    ClickedOutline best;
    for (MaskCandidate& candidate : tile.clicks->segmentClick(selectClick(mask, 1 + contextSide / 40), contextSide)) {
        const double agreement = computeIou(candidate.mask, mask);
        ClickedOutline outline{std::move(candidate.mask), candidate.score, agreement};
        if (agreement >= minAgreement && rankOutline(outline) > rankOutline(best)) best = std::move(outline);
    }
    return best;
}

/// Returns the outline between those of two similar masks.
CroppedMask averageOutlines(const CroppedMask& first, const CroppedMask& second, double firstWeight) {
    const Box box = unite(first.box, second.box);
    const auto computeSignedDistances = [padded = box.expanded(1)](const CroppedMask& mask) {
        const Mask pixels = extractMask(mask, padded);
        const FloatMap inside = computeInsideDistances(pixels);
        const FloatMap outside = computeOutsideDistances(pixels);
        return cv::Mat(asMat(inside) - asMat(outside));
    };
    cv::Mat distances =
        computeSignedDistances(first) * firstWeight + computeSignedDistances(second) * (1 - firstWeight);
    cv::GaussianBlur(distances, distances, {3, 3}, 0);
    CroppedMask average{box, Mask(box.size())};
    cv::compare(distances({{1, 1}, asRect(box).size()}), 0, asMat(average.mask), cv::CMP_GT);
    return average;
}

void applyOutline(SimilarObject& object, ClickedOutline outline) {
    const double logitChange = std::max(-2.0, 5 * (outline.confidence - 0.85) + 3 * (outline.agreement - 0.7));
    const double weightedScore = object.score * std::exp(logitChange);
    object.score = static_cast<float>(weightedScore / (weightedScore + 1 - object.score));
    constexpr double minConfidence = 0.7;
    if (outline.confidence < minConfidence) return;
    // Only the perceptron has learned where the labels place a blurred edge.
    constexpr double minAveragedAgreement = 0.65;
    constexpr double clickedWeight = 0.65;
    object.mask = outline.agreement < minAveragedAgreement ? std::move(outline.mask)
                                                           : averageOutlines(outline.mask, object.mask, clickedWeight);
}

CroppedMask convertMaskToPixels(const CroppedMask& cells, const FeatureTile& tile) {
    FloatMap values(cells.box.size());
    asMat(values).setTo(1, asMat(cells.mask));
    return tile.convertToPixels(values, cells.box);
}

}  // namespace

bool canRefineOutlines(std::span<const LabeledTile> tiles, double objectSide, const Task& task) {
    constexpr std::size_t maxTrialCount = 7;
    constexpr double minMedianIou = 0.65;
    const LabeledTile& tile = *std::ranges::max_element(tiles, {}, [](const LabeledTile& candidate) {
        return candidate.features.clicks ? candidate.listLabels().size() : 0;
    });
    const std::vector<CroppedMask> labels = tile.listLabels();
    if (!tile.features.clicks || labels.empty()) return false;
    tile.features.clicks->encodeWindow(task);
    std::vector<double> ious;
    for (const CroppedMask& label : labels | std::views::stride(1 + (labels.size() - 1) / maxTrialCount)) {
        const CroppedMask mask = convertMaskToPixels(label, tile.features);
        ious.push_back(mask.box.empty() ? 0 : clickObject(mask, tile.features, objectSide).agreement);
    }
    std::ranges::sort(ious);
    return ious[ious.size() / 2] >= minMedianIou;
}

void refineOutlines(std::span<SimilarObject> objects, const FeatureTile& tile, double objectSide, const Task& task) {
    const auto isWorthRefining = [](const SimilarObject& object) { return object.score >= 0.05F; };
    if (!tile.clicks || std::ranges::none_of(objects, isWorthRefining)) return;
    tile.clicks->encodeWindow(task);
    parallelFor(static_cast<int>(objects.size()), [&](int index) {
        task.throwIfStopped();
        SimilarObject& object = objects[index];
        if (isWorthRefining(object)) applyOutline(object, clickObject(object.mask, tile, objectSide));
    });
}

}  // namespace dn
