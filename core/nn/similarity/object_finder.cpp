#include "core/nn/similarity/object_finder.h"

#include <opencv2/core.hpp>
#include <ranges>

#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/nn/similarity/cell_masks.h"
#include "core/nn/similarity/outline_refinement.h"

namespace dn {
namespace {

/// Returns the mask of `object`, which is in cells, at the image's resolution. Its outline follows the interpolated
/// foreground probability, and runs midway between it and a touching object.
CroppedMask upsampleObject(const CroppedMask& object, const FloatMap& foreground, const FeatureTile& tile) {
    const Box cells = intersect(object.box.expanded(1), foreground.bounds());
    FloatMap probabilities = foreground.cropped(cells);
    const Mask isInside = extractMask(object, cells);
    asMat(probabilities).setTo(0, (asMat(probabilities) > 0.5) & ~asMat(isInside));
    return tile.convertToPixels(probabilities, cells);
}

/// Whether the tile is the nearest one to the center of `box`, or almost so. Two tiles may disagree on an object's
/// center, and must not both leave it to the other.
bool isNearOwnedRegion(const Tiling& tiling, int tileIndex, const Box& box) {
    const Point center = box.center();
    const Point tileCenter = tiling.getWindow(tileIndex).center();
    const int tolerance = 1 + box.longerSide() / 8;
    return tiling.findTileIndex({std::clamp(tileCenter.x, center.x - tolerance, center.x + tolerance),
                                 std::clamp(tileCenter.y, center.y - tolerance, center.y + tolerance)}) == tileIndex;
}

Mask drawClippedMasks(auto&& masks, Size imageSize) {
    Mask result(imageSize);
    for (const CroppedMask& mask : masks) {
        const Box box = intersect(mask.box, result.bounds());
        drawMask(result, {box, extractMask(mask, box)});
    }
    return result;
}

/// Removes the pixels of labels and of higher-scoring objects, and drops an object that loses most of its pixels or
/// that mostly lies in rejected ones.
std::vector<SimilarObject> resolveOverlaps(std::vector<SimilarObject> objects, const ExampleImage& image,
                                           Size imageSize) {
    std::ranges::stable_sort(objects, std::greater(), &SimilarObject::score);
    Mask occupied = drawClippedMasks(image.labels | std::views::transform(&ClassMask::mask), imageSize);
    const Mask rejected = drawClippedMasks(image.rejected, imageSize);
    std::vector<SimilarObject> distinctObjects;
    for (SimilarObject& object : objects) {
        const cv::Rect rectangle = asRect(object.mask.box);
        cv::Mat pixels = asMat(object.mask.mask);
        const int area = cv::countNonZero(pixels);
        pixels.setTo(0, asMat(occupied)(rectangle));
        if (2 * cv::countNonZero(pixels & ~asMat(rejected)(rectangle)) <= area) continue;
        drawMask(occupied, object.mask);
        distinctObjects.push_back(std::move(object));
    }
    return distinctObjects;
}

}  // namespace

CellObjectFinder::TilePrediction CellObjectFinder::predictTile(const LabeledTile& tile, const Task& task) const {
    const CellInputs inputs(tile.features, state_.projection);
    const Tensor logits = inputs.transform([&](const Tensor& rows) { return state_.perceptron.predict(rows); }, task);
    TilePrediction prediction{decoder_.computeMaps(logits, drawMasks(tile.listLabels(), tile.size()))};
    prediction.objects = scorer_.scoreObjects(decoder_.splitIntoObjects(prediction.maps), prediction.maps, inputs);
    return prediction;
}

std::vector<SimilarObject> CellObjectFinder::findObjects(const ExampleImage& image, const Task& task) const {
    const TiledFeatures& features = asTiledFeatures(*image.features, state_.scale);
    const Tiling& tiling = features.tiling();
    std::vector<SimilarObject> objects;
    for (int tileIndex = 0; tileIndex < tiling.count(); ++tileIndex) {
        if (tiling.count() > 1) task.reportProgress(i18n::tr("Finding similar objects"), tileIndex, tiling.count());
        translateTorchErrors([&] {
            const LabeledTile tile = makeLabeledTile(image, features.getTile(tileIndex, task));
            const TilePrediction prediction = predictTile(tile, task);
            std::vector<SimilarObject> tileObjects;
            for (const auto& [classId, cells, score] : prediction.objects) {
                CroppedMask mask = upsampleObject(cells, prediction.maps.foreground, tile.features);
                if (!mask.box.empty() && isNearOwnedRegion(tiling, tileIndex, mask.box))
                    tileObjects.push_back({classId, std::move(mask), score});
            }
            if (state_.refinesOutlines) refineOutlines(tileObjects, tile.features, decoder_.objectSide(), task);
            objects.append_range(tileObjects | std::views::as_rvalue);
        });
    }
    return resolveOverlaps(std::move(objects), image, tiling.imageSize());
}

}  // namespace dn
