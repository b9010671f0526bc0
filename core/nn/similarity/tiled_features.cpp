#include "core/nn/similarity/tiled_features.h"

#include <format>
#include <opencv2/imgproc.hpp>

#include "core/domain/tr.h"
#include "core/image/bilinear.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/image/resample.h"
#include "core/nn/similarity/filter_bank.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

constexpr std::int64_t maxTokenBytes = 300'000'000;
constexpr int maxClickCacheCount = 6;

/// The encoder's input pixels per cell, so that a small object spans more than two tokens.
constexpr double tokenZoom = 1.5;

Tiling makeFeatureTiling(Size imageSize, FeatureScale scale) {
    constexpr int maxOverlap = 224;
    const double overlap = 3 * unitZoomObjectSide / scale.zoom;
    // A tile is this many times as wide as a segmentation model's, which reduces the overlapping fraction.
    constexpr double tileFactor = 1.5;
    return {imageSize,
            {.zoom = scale.zoom / tileFactor, .overlap = std::min(maxOverlap, static_cast<int>(overlap / tileFactor))}};
}

/// Interpolates `source`, which covers `sourceBox` of `sourceExtent`, over `targetBox` of `targetExtent`. The two
/// extents are the same region in different coordinates.
cv::Mat warpBetweenGrids(const cv::Mat& source, const Box& sourceBox, const Box& sourceExtent, const Box& targetBox,
                         const Box& targetExtent) {
    const double xStep = static_cast<double>(sourceExtent.width()) / targetExtent.width();
    const double yStep = static_cast<double>(sourceExtent.height()) / targetExtent.height();
    const double x0 = (targetBox.x0 - targetExtent.x0 + 0.5) * xStep - 0.5 + sourceExtent.x0 - sourceBox.x0;
    const double y0 = (targetBox.y0 - targetExtent.y0 + 0.5) * yStep - 0.5 + sourceExtent.y0 - sourceBox.y0;
    cv::Mat target;
    cv::warpAffine(source, target, cv::Matx23d(xStep, 0, x0, 0, yStep, y0), asRect(targetBox).size(),
                   static_cast<int>(cv::INTER_LINEAR) | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    return target;
}

CroppedMask thresholdMap(const cv::Mat& values, double threshold, const Box& box) {
    CroppedMask mask{box, Mask(box.size())};
    cv::compare(values, threshold, asMat(mask.mask), cv::CMP_GT);
    const Box bounds = computeTightBounds(mask);
    return {bounds, extractMask(mask, bounds)};
}

}  // namespace

Size FeatureTile::size() const { return getSpatialSize(filterResponses); }

CroppedMask FeatureTile::convertToCells(const CroppedMask& mask) const {
    if (intersect(mask.box, window).empty()) return {};
    const int cellSide = window.longerSide() / Box::fromSize(size()).longerSide();
    const Box pixels = intersect(mask.box.expanded(cellSide + 1), window);
    const Box cells = Grid(window, size()).mapToCells(pixels);
    if (cells.empty()) return {};
    const Mask crop = extractMask(mask, pixels);
    cv::Mat coverage = asMat(crop) != 0;
    if (cellSide > 1) cv::blur(coverage, coverage, {cellSide | 1, cellSide | 1});
    coverage = warpBetweenGrids(coverage, pixels, window, cells, Box::fromSize(size()));
    double maxCoverage = 0;
    cv::minMaxLoc(coverage, nullptr, &maxCoverage);
    return thresholdMap(coverage, maxCoverage / 2, cells);
}

CroppedMask FeatureTile::convertToPixels(const FloatMap& probabilities, const Box& cells) const {
    const Box pixels = Grid(window, size()).mapToPixels(cells);
    if (pixels.empty()) return {};
    return thresholdMap(warpBetweenGrids(asMat(probabilities), cells, Box::fromSize(size()), pixels, window), 0.5,
                        pixels);
}

TiledFeatures::TiledFeatures(std::shared_ptr<const TokenEncoder> encoder,
                             const std::shared_ptr<const PromptModel>& promptModel, std::shared_ptr<const Image> image,
                             FeatureScale scale, const Task& task)
    : encoder_(std::move(encoder)),
      image_(std::move(image)),
      scale_(scale),
      tiling_(makeFeatureTiling(image_->size(), scale)) {
    if (promptModel && tiling_.count() <= maxClickCacheCount) {
        for (int tileIndex = 0; tileIndex < tiling_.count(); ++tileIndex)
            clickCaches_.push_back(std::make_shared<ClickCache>(promptModel, image_, tiling_.getWindow(tileIndex)));
    }
    if (tiling_.count() == 1) {
        tokens_.push_back(computeTokens(image_->bounds(), task));
        filterResponses_ = computeFilterResponses(image_->bounds());
        return;
    }
    for (int tileIndex = 0; tileIndex < tiling_.count() && TiledFeatures::byteCount() < maxTokenBytes; ++tileIndex) {
        task.reportProgress(i18n::tr("Encoding the image"), tileIndex, tiling_.count());
        tokens_.push_back(computeTokens(tiling_.getWindow(tileIndex), task.withoutProgress()));
    }
}

std::int64_t TiledFeatures::byteCount() const {
    const std::size_t tokenBytes = tokens_.empty() ? 0 : tokens_.size() * tokens_.front().nbytes();
    return static_cast<std::int64_t>(tokenBytes + (filterResponses_.defined() ? filterResponses_.nbytes() : 0)) +
           std::ssize(clickCaches_) * ClickCache::maxByteCount;
}

FeatureTile TiledFeatures::getTile(int tileIndex, const Task& task) const {
    task.throwIfStopped();
    const Box window = tiling_.getWindow(tileIndex);
    return {window, filterResponses_.defined() ? filterResponses_ : computeFilterResponses(window),
            tileIndex < std::ssize(tokens_) ? tokens_[tileIndex] : computeTokens(window, task.withoutProgress()),
            clickCaches_.empty() ? nullptr : clickCaches_[tileIndex]};
}

Tensor TiledFeatures::computeFilterResponses(const Box& window) const {
    const auto countCells = [&](int length) {
        return std::max(1, static_cast<int>(std::lround(length * scale_.zoom)));
    };
    const Image view = resampleImage(*image_, window, {countCells(window.width()), countCells(window.height())});
    return applyFilterBank(view, unitZoomObjectSide / scale_.zoom);
}

Tensor TiledFeatures::computeTokens(const Box& window, const Task& task) const {
    return encoder_->encode(*image_, window, scale_.zoom * tokenZoom, task);
}

const TiledFeatures& asTiledFeatures(const ImageFeatures& features, FeatureScale expectedScale) {
    if (features.scale() != expectedScale)
        throw Error(std::format("expected features at zoom {}, got {}", expectedScale.zoom, features.scale().zoom));
    return dynamic_cast<const TiledFeatures&>(features);
}

}  // namespace dn
