#include "core/inference/uncertainty.h"

#include <opencv2/imgproc.hpp>

#include "core/image/bilinear.h"
#include "core/image/mat.h"
#include "core/inference/probabilities.h"

namespace dn {
namespace {

float computePixelUncertainty(std::span<const float> probabilities) {
    float best = 0;
    float secondBest = 0;
    for (const float probability : probabilities) {
        secondBest = std::max(secondBest, std::min(best, probability));
        best = std::max(best, probability);
    }
    // A uniform distribution means that no box covers the pixel, not that classes are tied.
    return isUniformDistribution(best, static_cast<int>(probabilities.size())) ? 0 : 1 - (best - secondBest);
}

}  // namespace

Uncertainty findMostUncertainRegion(const ScoreMap& probabilities, const Box& window,
                                    std::span<const Box> excludedBoxes) {
    FloatMap uncertainty(probabilities.size());
    const auto channels = static_cast<std::size_t>(probabilities.channels());
#pragma omp parallel for
    for (int y = 0; y < uncertainty.height(); ++y) {
        for (int x = 0; x < uncertainty.width(); ++x)
            uncertainty.at(x, y) = computePixelUncertainty({probabilities.at(x, y), channels});
    }

    for (const Box& box : excludedBoxes) {
        const Box clipped = intersect(box, window);
        if (clipped.empty()) continue;
        const Box cells = Grid(window, uncertainty.size()).mapToCells(clipped);
        if (!cells.empty()) uncertainty.paste(FloatMap(cells.size()), {cells.x0, cells.y0});
    }

    const int side = std::max(1, uncertainty.bounds().longerSide() / 8);
    const cv::Size regionSize(std::min(side, uncertainty.width()), std::min(side, uncertainty.height()));
    cv::Mat means;
    cv::blur(asMat(uncertainty), means, regionSize, {0, 0});
    double maxMean = 0;
    cv::Point topLeft;
    const cv::Rect validPositions(0, 0, uncertainty.width() - regionSize.width + 1,
                                  uncertainty.height() - regionSize.height + 1);
    cv::minMaxLoc(means(validPositions), nullptr, &maxMean, nullptr, &topLeft);

    const auto toImageX = [&](std::int64_t x) {
        return window.x0 + static_cast<int>(x * window.width() / uncertainty.width());
    };
    const auto toImageY = [&](std::int64_t y) {
        return window.y0 + static_cast<int>(y * window.height() / uncertainty.height());
    };
    return {static_cast<float>(maxMean),
            {toImageX(topLeft.x), toImageY(topLeft.y), toImageX(topLeft.x + regionSize.width),
             toImageY(topLeft.y + regionSize.height)}};
}

}  // namespace dn
