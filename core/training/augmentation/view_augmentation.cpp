#include "core/training/augmentation/view_augmentation.h"

#include <opencv2/core.hpp>

#include "core/image/mat.h"
#include "core/training/augmentation/object_pasting.h"
#include "core/training/data/core_targets.h"

namespace dn {
namespace {

/// Side of a tiled model's view. Attention makes larger views more expensive per pixel.
constexpr double croppedViewSide = 336;

template <class T>
void orientRaster(Raster<T>& raster, const Orientation& orientation) {
    const cv::Mat values = asMat(raster);
    if (orientation.flipHorizontal) cv::flip(values, values, 1);
    if (orientation.flipVertical) cv::flip(values, values, 0);
    if (!orientation.transpose) return;
    Raster<T> transposed({raster.height(), raster.width()});
    cv::transpose(values, asMat(transposed));
    raster = std::move(transposed);
}

/// Applies a random exposure, gamma and white balance. Black stays black, as it does in a microscope or a camera.
void applyToneCurve(Image& image, double maxJitter, RandomStream& rng) {
    const auto sampleFactor = [&rng](double jitter) { return rng.sampleLogUniform(1 / (1 + jitter), 1 + jitter); };
    const double exposure = sampleFactor(maxJitter);
    const double gamma = sampleFactor(maxJitter / 2);
    const bool isGray =
        std::ranges::all_of(image.pixels(), [](Rgb pixel) { return pixel.r == pixel.g && pixel.g == pixel.b; });
    cv::Mat_<cv::Vec3b> table(1, 256);
    for (int channel = 0; channel < 3; ++channel) {
        const double channelGamma = gamma * (isGray ? 1 : sampleFactor(maxJitter / 8));
        for (int value = 0; value < 256; ++value)
            table(value)[channel] = cv::saturate_cast<uchar>(255 * std::pow(exposure * value / 255, channelGamma));
    }
    cv::LUT(asMat(image), table, asMat(image));
}

/// The window is clipped to a smaller image, which stretches it.
DecodedTile sampleCrop(const IndexedSample& sample, int anchorClass, const ViewGeometry& geometry,
                       const ClassTable& classes, RandomStream& rng) {
    const LoadedSample loaded = sample.load();
    const Point anchor = sampleLabeledPixel(loaded.labels->classes, classes[anchorClass].id, rng);
    const auto sampleOrigin = [&rng](int anchorPosition, int windowLength, int imageLength) {
        const auto offset = static_cast<int>(windowLength * rng.sampleUniform(0.1, 0.9));
        return std::clamp(anchorPosition - offset, 0, std::max(0, imageLength - windowLength));
    };
    const int x = sampleOrigin(anchor.x, geometry.windowSize.width, loaded.image->width());
    const int y = sampleOrigin(anchor.y, geometry.windowSize.height, loaded.image->height());
    const Box window = intersect(Box::fromSize(geometry.windowSize).translated(x, y), loaded.image->bounds());
    return extractTrainingTile(loaded, window, geometry.viewSize, classes);
}

/// Whether the labels are of separate objects on a labeled background, rather than of scenes, crowds or scribbles.
bool isMostlyBackground(const IndexedSample& sample, std::optional<int> backgroundIndex) {
    constexpr double minBackgroundFraction = 0.8;
    return std::ranges::any_of(sample.classAreas, [&](const ClassArea& entry) {
        return entry.classIndex == backgroundIndex &&
               static_cast<double>(entry.area) > minBackgroundFraction * static_cast<double>(sample.size.area());
    });
}

bool canFillWindow(Size imageSize, Size windowSize) {
    constexpr double maxStretch = 1.4;
    return windowSize.width < maxStretch * imageSize.width && windowSize.height < maxStretch * imageSize.height;
}

}  // namespace

ViewGeometry sampleViewGeometry(Size imageSize, const Network& network, const Augmentation& augmentation,
                                RandomStream& rng) {
    const double scale = rng.sampleLogUniform(1 / (1 + augmentation.scaleJitter), 1 + augmentation.scaleJitter);
    const int alignment = 2 * network.patchSize();
    const double fixedZoom = network.metadata().scale.zoom;
    const Size fittedSize = network.computeViewSize(Box::fromSize(imageSize));
    const auto sampleLengths = [&](int imageLength, int fittedLength) {
        const double maxStretch = 1 + augmentation.scaleJitter / 3;
        const double zoom = scale * rng.sampleLogUniform(1 / maxStretch, maxStretch) *
                            (fixedZoom > 0 ? fixedZoom : static_cast<double>(fittedLength) / imageLength);
        const double viewLength = std::min(imageLength * zoom, fixedZoom > 0 ? croppedViewSide : fittedLength);
        const int alignedLength = std::max(1, static_cast<int>(std::lround(viewLength / alignment))) * alignment;
        return std::pair{std::clamp(static_cast<int>(std::lround(alignedLength / zoom)), 1, imageLength),
                         alignedLength};
    };
    const auto [windowWidth, viewWidth] = sampleLengths(imageSize.width, fittedSize.width);
    const auto [windowHeight, viewHeight] = sampleLengths(imageSize.height, fittedSize.height);
    return {{windowWidth, windowHeight}, {viewWidth, viewHeight}};
}

TrainingImage renderAugmentedView(const IndexedSample& sample, int anchorClass, const IndexedSample& otherSample,
                                  const ViewGeometry& geometry, const Network& network,
                                  const Augmentation& augmentation, RandomStream& rng) {
    const ClassTable& classes = network.metadata().classes;
    DecodedTile tile = sampleCrop(sample, anchorClass, geometry, classes, rng);
    const auto background = findBackgroundIndex(classes);
    const bool isSparse = isMostlyBackground(sample, background);
    if (background && anchorClass != *background && rng.sampleBernoulli(augmentation.pasteProbability) && isSparse &&
        isMostlyBackground(otherSample, background) && canFillWindow(otherSample.size, geometry.windowSize)) {
        DecodedTile target = sampleCrop(otherSample, *background, geometry, classes, rng);
        pasteClass(tile, anchorClass, target);
        tile = std::move(target);
    }
    // Sparse objects are often seen from above, where they have no upright orientation. A scene has one.
    constexpr double sparseRotationProbability = 0.7;
    const double rotationProbability =
        std::max(augmentation.rotationProbability, isSparse ? sparseRotationProbability : 0);
    const Orientation orientation = sampleOrientation(network, {.rotationProbability = rotationProbability}, rng);
    orientRaster(tile.image, orientation);
    orientRaster(tile.labels.classes, orientation);
    orientRaster(tile.labels.objects, orientation);
    applyToneCurve(tile.image, augmentation.toneJitter, rng);
    if (network.capabilities().predictsCores) tile.cores = computeCoreTargets(tile.labels, 1);

    TrainingImage image = describeTile(sample.sample, tile.image.bounds(), tile);
    image.views.push_back({image.bounds, toTensor(tile.image)});
    image.cachedTile = std::make_shared<const DecodedTile>(std::move(tile));
    return image;
}

Point sampleLabeledPixel(const LabelMap& labels, std::optional<int> targetLabel, RandomStream& rng) {
    const auto isMatch = [targetLabel](ClassId label) {
        return targetLabel ? label == *targetLabel : label != ignoreId;
    };
    const auto pixels = labels.pixels();
    const auto count = std::ranges::count_if(pixels, isMatch);
    if (count == 0) return {labels.width() / 2, labels.height() / 2};
    int index = 0;
    for (int skip = rng.sampleIndex(count); !isMatch(pixels[index]) || skip-- > 0;) ++index;
    return {index % labels.width(), index / labels.width()};
}

Orientation sampleOrientation(const Network& network, const Augmentation& augmentation, RandomStream& rng) {
    // Small objects have no canonical orientation, so networks that predict cores always use rotation.
    const bool allowRotation =
        rng.sampleBernoulli(augmentation.rotationProbability) || network.capabilities().predictsCores;
    return {rng.sampleBernoulli(0.5), allowRotation && rng.sampleBernoulli(0.5),
            allowRotation && rng.sampleBernoulli(0.5)};
}

}  // namespace dn
