#include <opencv2/imgproc.hpp>
#include <ranges>

#include "core/image/mat.h"
#include "core/image/resample.h"
#include "core/inference/object_stitcher.h"
#include "core/inference/probabilities.h"
#include "core/inference/zoom/zoom_search.h"

namespace dn {
namespace {

/// Returns the pixels of the window's components, widened to include the interpolated outline.
Mask drawSeedPixels(const ZoomedWindow& zoomed) {
    Mask pixels(zoomed.window.size());
    for (const ObjectSeed& seed : zoomed.components) {
        const Mask mask = resampleIds(seed.mask, seed.mask.bounds(), seed.box.size());
        cv::Mat target = asMat(pixels)(asRect(seed.box.translated(-zoomed.window.x0, -zoomed.window.y0)));
        target.setTo(1, asMat(mask));
    }
    const int kernelSide = 2 * (zoomed.window.width() / zoomed.probabilities->width()) + 1;
    cv::Mat values = asMat(pixels);
    cv::dilate(values, values, cv::Mat::ones(kernelSide, kernelSide, CV_8U));
    return pixels;
}

void mergeZoomedWindow(const ZoomedWindow& zoomed, const ClassTable& classes, LabelMap& labels) {
    const Box& window = zoomed.window;
    const ClassId background = findBackgroundId(classes).value_or(ignoreId);
    const Mask seedPixels = drawSeedPixels(zoomed);
    LabelMap merged = labels.cropped(window);
    cv::Mat components;
    cv::Mat statistics;
    cv::Mat centroids;
    std::vector<bool> isReplaced(
        cv::connectedComponentsWithStats(asMat(merged) != background, components, statistics, centroids));
    const std::span pixelComponents(components.ptr<int>(), components.total());
    for (const auto [component, isSeed] : std::views::zip(pixelComponents, seedPixels.pixels())) {
        if (isSeed != 0) isReplaced[component] = true;
    }
    for (int component = 1; component < std::ssize(isReplaced); ++component) {
        const int* row = statistics.ptr<int>(component);
        const Box box = Box::fromSize({row[cv::CC_STAT_WIDTH], row[cv::CC_STAT_HEIGHT]})
                            .translated(window.x0 + row[cv::CC_STAT_LEFT], window.y0 + row[cv::CC_STAT_TOP]);
        if (isTruncatedByWindow(box, window, labels.size())) isReplaced[component] = false;
    }
    const LabelMap zoomedLabels = computeArgmaxLabels(*zoomed.probabilities, classes, window.size());
    for (const auto [label, zoomedLabel, component, isSeed] :
         std::views::zip(merged.pixels(), zoomedLabels.pixels(), pixelComponents, seedPixels.pixels())) {
        if ((component != 0 && isReplaced[component]) || (isSeed != 0 && zoomedLabel != background))
            label = zoomedLabel;
    }
    labels.paste(merged, {window.x0, window.y0});
}

}  // namespace

void mergeZoomedWindows(std::span<const ZoomedWindow> windows, const ClassTable& classes, LabelMap& labels,
                        std::vector<ObjectSeed>& seeds) {
    for (const ZoomedWindow& zoomed : windows) {
        mergeZoomedWindow(zoomed, classes, labels);
        // assignObjectIds skips a component that the instances already cover.
        seeds.insert_range(seeds.begin(), zoomed.components);
        seeds.insert_range(seeds.begin(), zoomed.instances);
    }
}

}  // namespace dn
