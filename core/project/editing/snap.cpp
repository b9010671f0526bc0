#include "core/project/editing/snap.h"

#include <algorithm>
#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/crf/dense_crf.h"
#include "core/image/mat.h"
#include "core/image/resample.h"

namespace dn {
namespace {

constexpr std::int64_t maxSnapPixels = 500'000;

/// Returns the distance to the outline: positive inside, negative outside.
FloatMap computeSignedDistances(const Mask& mask) {
    FloatMap distances(mask.size());
    cv::Mat inside;
    cv::Mat outside;
    cv::distanceTransform(asMat(mask), inside, cv::DIST_L2, cv::DIST_MASK_5);
    cv::distanceTransform(asMat(mask) == 0, outside, cv::DIST_L2, cv::DIST_MASK_5);
    cv::subtract(inside, outside, asMat(distances));
    return distances;
}

/// Returns the pixels that the CRF must not change: those at least `radius` from the outline, and the centerline of any
/// thinner part or hole.
Mask findFixedPixels(const FloatMap& distances, double radius) {
    const cv::Mat absoluteDistances = cv::abs(asMat(distances));
    Mask fixedMask(distances.size());
    cv::Mat fixedMat = asMat(fixedMask);
    cv::compare(absoluteDistances, radius, fixedMat, cv::CMP_GE);
    for (const double sign : {-1.0, 1.0}) {
        const cv::Mat sideDistances = asMat(distances) * sign;
        cv::Mat localMax;
        cv::dilate(sideDistances, localMax, cv::Mat::ones(5, 5, CV_8U));
        fixedMat.setTo(255, (sideDistances > 0) & (sideDistances >= localMax));
    }
    return fixedMask;
}

/// Returns the background pixels that `mask` encloses.
cv::Mat findHoles(const Mask& mask) {
    const Mask padded = mask.cropped(mask.bounds().expanded(1));
    cv::floodFill(asMat(padded), {0, 0}, 255);
    return asMat(padded)(asRect(mask.bounds().translated(1, 1))) == 0;
}

}  // namespace

Region snapToEdges(const Image& image, const Region& roughRegion, const Task& task) {
    if (roughRegion.empty()) return {};
    const double fullSizeRadius = std::max(4.0, 0.12 * std::sqrt(static_cast<double>(computeArea(roughRegion))));
    const Box window =
        intersect(computeBounds(roughRegion).expanded(static_cast<int>(3 * fullSizeRadius)), image.bounds());
    const Size workingSize = shrinkToArea(window.size(), maxSnapPixels);
    const double radius = std::max(2.0, fullSizeRadius * workingSize.width / window.width());

    CroppedMask snapped = regionToMask(roughRegion, window);
    const cv::Mat holes = findHoles(snapped.mask);
    const Mask workingMask = resampleIds(snapped.mask, snapped.mask.bounds(), workingSize);
    const FloatMap distances = computeSignedDistances(workingMask);
    const Mask fixedMask = findFixedPixels(distances, radius);
    ScoreMap prior(workingSize, 2);
    for (int y = 0; y < workingSize.height; ++y) {
        for (int x = 0; x < workingSize.width; ++x) {
            const double insideProbability = fixedMask.at(x, y) != 0 ? (distances.at(x, y) > 0 ? 0.9999 : 0.0001)
                                                                     : 0.5 + 0.3 * distances.at(x, y) / radius;
            prior.at(x, y)[0] = static_cast<float>(1 - insideProbability);
            prior.at(x, y)[1] = static_cast<float>(insideProbability);
        }
    }

    const CrfOptions options{.smoothWeight = 2, .edgeSigma = 2 * radius, .colorSigma = 10, .edgeWeight = 8};
    ScoreMap marginals = runDenseCrf(resampleImage(image, window, workingSize), prior, options, task);

    FloatMap insideProbabilities(workingSize);
    cv::Mat marginal;
    cv::extractChannel(cv::Mat(workingSize.height, workingSize.width, CV_32FC2, marginals.data()), marginal, 1);
    cv::medianBlur(marginal, asMat(insideProbabilities), 5);  // Removes small fragments caused by texture.
    for (int y = 0; y < workingSize.height; ++y) {
        for (int x = 0; x < workingSize.width; ++x) {
            if (fixedMask.at(x, y) != 0) insideProbabilities.at(x, y) = prior.at(x, y)[1];
        }
    }
    // Fixed pixels whose detail was lost by downsampling keep their original value, since the CRF never saw it.
    const FloatMap upsampledProbabilities =
        resampleValues(insideProbabilities, insideProbabilities.bounds(), window.size());
    const Mask upsampledMask = resampleIds(workingMask, workingMask.bounds(), window.size());
    const Mask upsampledFixedMask = resampleIds(fixedMask, fixedMask.bounds(), window.size());
    for (std::size_t index = 0; index < upsampledMask.pixels().size(); ++index) {
        std::uint8_t& pixel = snapped.mask.pixels()[index];
        if (pixel == upsampledMask.pixels()[index] || upsampledFixedMask.pixels()[index] == 0)
            pixel = upsampledProbabilities.pixels()[index] > 0.5F ? 255 : 0;
    }
    asMat(snapped.mask).setTo(0, holes);
    return maskToRegion(snapped, image.size());
}

}  // namespace dn
