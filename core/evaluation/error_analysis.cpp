#include "core/evaluation/error_analysis.h"

#include <opencv2/imgproc.hpp>

#include "core/domain/error.h"
#include "core/image/mat.h"
#include "core/image/objects.h"

namespace dn {
namespace {

/// The distance is 0 next to a different label. `ignoreId` counts as a label, because VOC marks boundaries with it.
cv::Mat1f computeBoundaryDistances(const LabelMap& classes) {
    cv::Mat1b gradient;
    cv::morphologyEx(asMat(classes), gradient, cv::MORPH_GRADIENT, cv::getStructuringElement(cv::MORPH_CROSS, {3, 3}));
    cv::Mat1f distances(gradient.size(), std::numeric_limits<float>::max());
    if (cv::countNonZero(gradient) > 0)
        cv::distanceTransform(gradient == 0, distances, cv::DIST_L2, cv::DIST_MASK_PRECISE);
    return distances;
}

}  // namespace

PreparedGroundTruth::PreparedGroundTruth(Labels groundTruth, const ClassTable& classes)
    : labels(std::move(groundTruth)) {
    if (std::ranges::all_of(labels.objects.pixels(), [](ObjectId id) { return id == 0; })) {
        try {
            labels.objects = labelConnectedComponents(labels.classes, findBackgroundId(classes));
        } catch (const Error&) {
            labels.objects = {};  // Too many components for 16-bit ids. Pixel metrics are still computed.
        }
    }
    const cv::Mat1f distances = computeBoundaryDistances(labels.classes);
    bands.fill(labels.classes);
    for (std::size_t band = 0; band < boundaryBandWidths.size(); ++band)
        asMat(bands.at(band)).setTo(ignoreId, distances >= boundaryBandWidths.at(band));
    asMat(bands.back()).setTo(ignoreId, distances < boundaryBandWidths.back());
}

void ErrorAnalysis::add(const PreparedGroundTruth& truth, const LabelMap& prediction) {
    overall_.add(truth.labels.classes, prediction);
    for (std::size_t band = 0; band < byBand_.size(); ++band) byBand_.at(band).add(truth.bands.at(band), prediction);

    struct PixelCounts {
        std::int64_t total = 0;
        std::int64_t correct = 0;
    };
    std::vector<PixelCounts> objects;
    const auto objectIds = truth.labels.objects.pixels();
    const auto classes = truth.labels.classes.pixels();
    for (std::size_t index = 0; index < objectIds.size(); ++index) {
        const std::size_t objectId = objectIds[index];
        if (objectId == 0 || classes[index] == ignoreId) continue;
        if (objectId >= objects.size()) objects.resize(objectId + 1);
        ++objects[objectId].total;
        if (classes[index] == prediction.pixels()[index]) ++objects[objectId].correct;
    }
    for (const PixelCounts& object : objects) {
        if (object.total == 0) continue;
        const auto reachesSizeLimit = [&object](std::int64_t side) { return object.total >= side * side; };
        SizeBinStatistics& bin = bySize_.at(std::ranges::count_if(objectSizeLimits, reachesSizeLimit));
        ++bin.count;
        if (2 * object.correct > object.total) ++bin.detectedCount;
        bin.accuracySum += static_cast<double>(object.correct) / static_cast<double>(object.total);
    }
}

}  // namespace dn
