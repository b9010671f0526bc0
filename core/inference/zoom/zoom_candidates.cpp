#include "core/inference/zoom/zoom_candidates.h"

#include <cmath>
#include <opencv2/imgproc.hpp>

#include "core/image/mat.h"
#include "core/image/objects.h"
#include "core/image/resample.h"
#include "core/inference/probabilities.h"

namespace dn {
namespace {

// Lengths in pixels at the model's working scale, where a token covers 14.
constexpr int maxSmallObjectSide = 80;
constexpr int minCandidateSide = 48;
constexpr int evidenceNeighborhood = 15;

Mask findLargeObjects(const LabelMap& classes, std::optional<ClassId> background) {
    // Smaller components cannot be long enough, and the limit keeps their count below maxObjects.
    const Labels labels{classes, labelConnectedComponents(classes, background, maxSmallObjectSide)};
    std::vector<std::uint8_t> isLarge(maxObjects + 1);
    for (const ObjectInfo& object : listObjects(labels))
        isLarge[object.id] = object.box.longerSide() > maxSmallObjectSide ? 1 : 0;
    Mask mask(classes.size());
    std::ranges::transform(labels.objects.pixels(), mask.data(), [&isLarge](ObjectId id) { return isLarge[id]; });
    return mask;
}

cv::Mat dilateByNeighborhood(const cv::Mat& map) {
    cv::Mat dilated;
    cv::dilate(map, dilated, cv::Mat::ones(evidenceNeighborhood, evidenceNeighborhood, CV_8U));
    return dilated;
}

FloatMap computeForegroundEvidence(const ScoreMap& probabilities, int backgroundIndex, const Mask& largeObjects) {
    FloatMap foreground(probabilities.size());
    for (int y = 0; y < foreground.height(); ++y) {
        for (int x = 0; x < foreground.width(); ++x)
            foreground.at(x, y) = std::max(0.0F, 1 - probabilities.at(x, y)[backgroundIndex]);
    }
    FloatMap evidence = resampleValues(foreground, foreground.bounds(), largeObjects.size());
    cv::Mat values = asMat(evidence);
    values.setTo(0, dilateByNeighborhood(asMat(largeObjects)));
    cv::GaussianBlur(values, values, {}, 3);
    // The root raises faint evidence; the factor makes it comparable to a proposal's objectness.
    for (float& value : evidence.pixels()) value = 0.5F * std::sqrt(value);
    return evidence;
}

}  // namespace

bool isNearWindowCenter(const Box& window, const Box& other, double fraction) {
    return std::max(std::abs(window.center().x - other.center().x), std::abs(window.center().y - other.center().y)) <
           fraction * other.width();
}

CoarseEvidence::CoarseEvidence(Pipeline& pipeline, const Task& task)
    : imageSize_(pipeline.source().window.size()),
      cellSide_(std::sqrt(static_cast<double>(imageSize_.area()) / defaultWorkingPixels)) {
    constexpr int proposalCount = 200;
    const ClassTable& classes = pipeline.classes();
    const LabelMap labels = computeArgmaxLabels(*pipeline.computeProbabilities(pipeline.finalStage(), task), classes);
    largeObjects_ =
        findLargeObjects(resampleIds(labels, labels.bounds(), shrinkToArea(imageSize_, defaultWorkingPixels)),
                         findBackgroundId(classes));
    foreground_ = computeForegroundEvidence(*pipeline.computeProbabilities({Branch::image}, task),
                                            findBackgroundIndex(classes).value_or(0), largeObjects_);
    proposals_ = proposeBoxes(pipeline.source(), {.boxes = proposalCount});
}

Point CoarseEvidence::toCell(Point pixel) const {
    return {static_cast<int>(std::int64_t{pixel.x} * largeObjects_.width() / imageSize_.width),
            static_cast<int>(std::int64_t{pixel.y} * largeObjects_.height() / imageSize_.height)};
}

bool CoarseEvidence::belongsToLargeObject(const Box& box) const {
    const Point cell = toCell(box.center());
    return box.longerSide() > maxSmallObjectSide * cellSide_ || largeObjects_.at(cell.x, cell.y) != 0;
}

Box CoarseEvidence::makeWindow(Point center, double side) const {
    const int length = std::clamp(static_cast<int>(side), 1, std::min(imageSize_.width, imageSize_.height));
    return Box::fromSize({length, length})
        .translated(std::clamp(center.x - length / 2, 0, imageSize_.width - length),
                    std::clamp(center.y - length / 2, 0, imageSize_.height - length));
}

std::vector<ZoomCandidate> CoarseEvidence::listCandidates(int maxCount) const {
    constexpr float minPriority = 0.01F;
    constexpr double contextFactor = 1.5;
    std::vector<ZoomCandidate> candidates;
    const auto addCandidate = [&](const Box& box, float objectness) {
        const Point cell = toCell(box.center());
        const float priority = objectness + foreground_.at(cell.x, cell.y);
        if (priority < minPriority || belongsToLargeObject(box)) return;
        candidates.push_back(
            {makeWindow(box.center(), std::max(minCandidateSide * cellSide_, contextFactor * box.longerSide())),
             priority});
    };
    for (const Proposal& proposal : proposals_) addCandidate(proposal.box, proposal.objectness);
    std::vector<cv::Point> peaks;
    cv::findNonZero(asMat(foreground_) == dilateByNeighborhood(asMat(foreground_)), peaks);
    for (const cv::Point& peak : peaks) {
        const auto x = static_cast<int>((peak.x + 0.5) * imageSize_.width / foreground_.width());
        const auto y = static_cast<int>((peak.y + 0.5) * imageSize_.height / foreground_.height());
        addCandidate({x, y, x + 1, y + 1}, 0);
    }

    std::ranges::stable_sort(candidates, std::greater(), &ZoomCandidate::priority);
    std::vector<ZoomCandidate> selected;
    for (const ZoomCandidate& candidate : candidates) {
        if (std::ssize(selected) == maxCount) break;
        const auto coversCandidate = [&candidate](const ZoomCandidate& other) {
            const double sideRatio = static_cast<double>(candidate.window.width()) / other.window.width();
            return sideRatio > 0.6 && sideRatio < 2 && isNearWindowCenter(candidate.window, other.window, 0.45);
        };
        if (std::ranges::none_of(selected, coversCandidate)) selected.push_back(candidate);
    }
    return selected;
}

}  // namespace dn
