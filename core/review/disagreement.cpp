#include "core/review/disagreement.h"

#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/image/resample.h"

namespace dn {
namespace {

constexpr int squaresPerImageSide = 24;
constexpr int minSquareSide = 5;
constexpr double maxFlippedMismatchIncrease = 0.05;

/// A pair of classes whose margins sum to less than this fraction of a square's area is not searched.
constexpr double minSearchedDisagreement = 0.1;

template <class T>
Raster<T> flipVertically(Raster<T> raster) {
    cv::flip(asMat(raster), asMat(raster), 0);
    return raster;
}

Box flipVertically(const Box& box, int height) { return {box.x0, height - box.y1, box.x1, height - box.y0}; }

/// The maps have the resolution of the model's probabilities.
struct PixelComparison {
    LabelMap labeled;
    LabelMap predicted;
    FloatMap margins;  ///< The predicted class's probability minus the labeled class's.
    std::map<std::pair<ClassId, ClassId>, double> marginSums;
    std::map<ClassId, ClassOverlap> overlaps;

    double computeMismatchFraction() const {
        return cv::countNonZero(asMat(margins)) / static_cast<double>(margins.size().area());
    }
};

/// Returns the project's class for each of the model's channels. Classes that the project lacks map to its background.
std::vector<ClassId> mapChannelsToClasses(const ClassTable& modelClasses, const ProjectSettings& settings) {
    std::vector<ClassId> classIds;
    for (const ClassInfo& info : modelClasses) {
        const auto id = settings.mapModelClass(info.name);
        classIds.push_back(id && settings.findClass(*id) != nullptr ? *id
                                                                    : settings.findBackground().value_or(ignoreId));
    }
    return classIds;
}

/// Returns the most probable class and its margin over `labeledId`.
std::pair<ClassId, float> findPredictedClass(const float* probabilities, const std::vector<ClassId>& channelClassIds,
                                             ClassId labeledId) {
    float labelProbability = 0;
    float maxOtherProbability = 0;
    ClassId otherId = labeledId;
    for (std::size_t channel = 0; channel < channelClassIds.size(); ++channel) {
        if (channelClassIds[channel] == labeledId) {
            labelProbability += probabilities[channel];
        } else if (probabilities[channel] > maxOtherProbability) {
            maxOtherProbability = probabilities[channel];
            otherId = channelClassIds[channel];
        }
    }
    if (maxOtherProbability <= labelProbability) return {labeledId, 0.F};
    return {otherId, maxOtherProbability - labelProbability};
}

/// `probabilities` covers the same area as `labels`, at any resolution.
PixelComparison comparePixels(const ScoreMap& probabilities, const std::vector<ClassId>& channelClassIds,
                              const LabelMap& labels) {
    ClassLookupTable<bool> isKnownClass{};
    for (const ClassId id : channelClassIds) isKnownClass[id] = id != ignoreId;
    const Size size = probabilities.size();
    PixelComparison result{resampleIds(labels, labels.bounds(), size), LabelMap(size, ignoreId), FloatMap(size)};
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const ClassId labeledId = result.labeled.at(x, y);
            if (!isKnownClass[labeledId]) continue;
            const auto [predictedId, margin] = findPredictedClass(probabilities.at(x, y), channelClassIds, labeledId);
            result.predicted.at(x, y) = predictedId;
            result.margins.at(x, y) = margin;
            ++result.overlaps[labeledId].labeledCount;
            ++result.overlaps[predictedId].predictedCount;
            if (predictedId == labeledId) ++result.overlaps[labeledId].intersectionCount;
            if (predictedId != labeledId) result.marginSums[{labeledId, predictedId}] += margin;
        }
    }
    return result;
}

/// The regions are in the coordinates of `bounds`, which `pixels` covers.
auto findMaxDisagreements(const PixelComparison& pixels, const Box& bounds) {
    const int side = std::max(minSquareSide, pixels.margins.bounds().longerSide() / squaresPerImageSide);
    const double scale = static_cast<double>(bounds.width()) / pixels.margins.width();
    decltype(LabelComparison::disagreements) disagreements;
    for (const auto& [classPair, marginSum] : pixels.marginSums) {
        if (marginSum < minSearchedDisagreement * side * side) continue;
        cv::Mat margins;
        asMat(pixels.margins)
            .copyTo(margins,
                    (asMat(pixels.labeled) == classPair.first) & (asMat(pixels.predicted) == classPair.second));
        cv::blur(margins, margins, {side, side});
        double maxMargin = 0;
        cv::Point center;
        cv::minMaxLoc(margins, nullptr, &maxMargin, nullptr, &center);
        const Box square =
            Box{}.expanded(cvCeil(side * scale / 2)).translated(cvRound(center.x * scale), cvRound(center.y * scale));
        disagreements[classPair] = {std::min(maxMargin, 1.0), intersect(square, bounds)};
    }
    return disagreements;
}

}  // namespace

LabelErrorSearch::LabelErrorSearch(const InferenceConfig& config, const ProjectSettings& settings, const Image& image,
                                   LabelMap labels)
    : config_(config),
      settings_(settings),
      flippedImage_(std::make_shared<const Image>(flipVertically(image))),
      labels_(std::move(labels)) {}

void LabelErrorSearch::searchTile(Pipeline& tilePipeline, const Task& task) {
    const Box window = tilePipeline.source().window;
    const std::vector<ClassId> channelClassIds = mapChannelsToClasses(config_.model.info().classes, settings_);
    const auto compare = [&](Pipeline& pipeline, const LabelMap& labels) {
        // Use the probabilities before the CRF, whose output is overconfident.
        return comparePixels(*pipeline.computeProbabilities({pipeline.finalStage().branch}, task), channelClassIds,
                             labels);
    };
    const auto addDisagreements = [&](const PixelComparison& pixels, bool isFlipped) {
        for (const auto& [classPair, candidate] : findMaxDisagreements(pixels, Box::fromSize(window.size()))) {
            const Box region = isFlipped ? flipVertically(candidate.region, window.height()) : candidate.region;
            Disagreement& maximum = comparison_.disagreements[classPair];
            if (candidate.value > maximum.value) maximum = {candidate.value, region.translated(window.x0, window.y0)};
        }
    };
    const LabelMap labels = labels_.cropped(window);
    const PixelComparison upright = compare(tilePipeline, labels);
    addDisagreements(upright, false);
    for (const auto& [id, overlap] : upright.overlaps) comparison_.overlaps[id] += overlap;

    Pipeline flippedPipeline = config_.createPipeline(flippedImage_, flipVertically(window, labels_.height()), task);
    const PixelComparison flipped = compare(flippedPipeline, flipVertically(labels));
    if (flipped.computeMismatchFraction() <= upright.computeMismatchFraction() + maxFlippedMismatchIncrease)
        addDisagreements(flipped, true);
}

}  // namespace dn
