#include "core/inference/prompt_refinement.h"

#include <opencv2/imgproc.hpp>

#include "core/domain/points.h"
#include "core/image/bilinear.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/image/resample.h"
#include "core/inference/probabilities.h"
#include "core/inference/segment.h"

namespace dn {
namespace {

/// Minimum IoU at which two boxes are considered the same object.
constexpr double minMatchingIou = 0.55;

/// Resamples the mask over `box` to `size`, as 1 inside and 0 outside.
FloatMap resampleToFloatMask(const CroppedMask& croppedMask, const Box& box, Size size) {
    const Mask cells = resampleIds(croppedMask.mask, box.translated(-croppedMask.box.x0, -croppedMask.box.y0), size);
    FloatMap softMask(size);
    std::ranges::transform(cells.pixels(), softMask.data(), [](auto inside) { return inside != 0 ? 1.0F : 0.0F; });
    return softMask;
}

ScoreMap computeRegionProbabilities(const EncodedImage& source, const Box& box, Size size) {
    const ScoreMap scores = source.encoding->imageScorer->scoreImage();
    ScoreMap regionScores(size, scores.channels());
    RowResampler resampler(scores, source.window, Grid(box, size));
    for (int y = 0; y < size.height; ++y) {
        const auto row = resampler.row(y);
        for (int i = 0; i < resampler.rowLength(); ++i) regionScores.at(0, y)[i] = row[i];
    }
    return softmax(std::move(regionScores));
}

/// Returns the channel of the class whose extent matches `promptBox` and that best overlaps `promptMask`.
std::optional<int> findPromptedClass(const ScoreMap& probabilities, const FloatMap& promptMask, const Box& promptBox,
                                     std::optional<int> background) {
    struct ClassStatistics {
        Box extent;
        double area = 0;
        double intersection = 0;
    };
    std::vector<ClassStatistics> classStatistics(probabilities.channels());
    double promptMaskArea = 0;
    for (int y = promptBox.y0; y < promptBox.y1; ++y) {
        for (int x = promptBox.x0; x < promptBox.x1; ++x) {
            const float* pixel = probabilities.at(x, y);
            ClassStatistics& statistics =
                classStatistics[std::max_element(pixel, pixel + probabilities.channels()) - pixel];
            statistics = {unite(statistics.extent, makePixelBox({x, y})), statistics.area + 1,
                          statistics.intersection + promptMask.at(x, y)};
            promptMaskArea += promptMask.at(x, y);
        }
    }
    std::optional<int> promptedChannel;
    double bestScore = 0;
    for (int channel = 0; channel < std::ssize(classStatistics); ++channel) {
        const ClassStatistics& statistics = classStatistics[channel];
        const double boxIou = computeIou(statistics.extent, promptBox);
        if (channel == background || boxIou < minMatchingIou) continue;
        const double score =
            boxIou * boxIou *
            (0.3 + statistics.intersection / (statistics.area + promptMaskArea - statistics.intersection));
        if (score > std::exchange(bestScore, std::max(bestScore, score))) promptedChannel = channel;
    }
    return promptedChannel;
}

std::optional<CroppedMask> findInstanceMask(const EncodedImage& source, const Box& promptBox) {
    auto instances = listInstanceMasks(source).value_or(std::vector<CroppedMask>());
    const auto best = std::ranges::max_element(
        instances, {}, [&](const CroppedMask& mask) { return computeIou(mask.box, promptBox); });
    if (best == instances.end() || computeIou(best->box, promptBox) < 0.7) return std::nullopt;
    return std::move(*best);
}

}  // namespace

std::optional<std::vector<CroppedMask>> listInstanceMasks(const EncodedImage& source) {
    if (!source.info.predictsInstanceMasks || !source.info.isTrainedOnInstances) return std::nullopt;
    std::vector<CroppedMask> instances;
    for (Proposal& proposal : source.encoding->boxProposer->proposeBoxes(maxProposals))
        instances.push_back({proposal.box, std::move(proposal.mask)});
    return instances;
}

bool satisfiesPromptPoints(const CroppedMask& mask, const Prompt& prompt) {
    const auto isInMask = [&mask](Point point) { return containsPixel(mask, point); };
    return std::ranges::all_of(prompt.include, isInMask) && std::ranges::none_of(prompt.exclude, isInMask);
}

CroppedMask refineMaskWithClassMap(const EncodedImage& source, const Prompt& prompt, CroppedMask promptMask,
                                   float guidanceWeight) {
    if (guidanceWeight <= 0 || !source.encoding->imageScorer) return promptMask;
    const Box promptBox = prompt.box.value_or(promptMask.box);
    if (promptBox.empty() || intersect(promptBox, source.window) != promptBox) return promptMask;
    // Expand the box, because user-drawn boxes often clip the object slightly.
    const Box box = intersect(promptBox.expanded(promptBox.longerSide() / 25), source.window);
    const Size size =
        shrinkToArea(box.size(), std::min<std::int64_t>(maxWindowPixels, 4'000'000 / source.info.classes.size()));
    const ScoreMap probabilities = computeRegionProbabilities(source, box, size);
    const auto instanceMask = findInstanceMask(source, promptBox);
    FloatMap softMask = resampleToFloatMask(instanceMask ? *instanceMask : promptMask, box, size);
    const auto promptedChannel = findPromptedClass(probabilities, softMask, Grid(box, size).mapToCells(promptBox),
                                                   findBackgroundIndex(source.info.classes));
    if (!promptedChannel) return promptMask;

    // Blur the mask, because it is least reliable near its edge.
    const int blurSize = std::max(size.width, size.height) / 16 * 2 + 3;
    cv::blur(asMat(softMask), asMat(softMask), {blurSize, blurSize});
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x)
            softMask.at(x, y) = std::lerp(softMask.at(x, y), probabilities.at(x, y)[*promptedChannel], guidanceWeight);
    }
    Mask coarse(size);
    asMat(softMask).convertTo(asMat(coarse), CV_8U, 255);
    CroppedMask refined{box, Mask(box.size())};
    cv::resize(asMat(coarse), asMat(refined.mask), {box.width(), box.height()});
    cv::threshold(asMat(refined.mask), asMat(refined.mask), 127, 255, cv::THRESH_BINARY);
    return satisfiesPromptPoints(refined, prompt) && cv::countNonZero(asMat(refined.mask)) > 0 ? std::move(refined)
                                                                                               : std::move(promptMask);
}

}  // namespace dn
