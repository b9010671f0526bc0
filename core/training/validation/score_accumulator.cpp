#include "core/training/validation/score_accumulator.h"

namespace dn {

void ScoreAccumulator::addTile(int imageIndex, const Labels& groundTruth, const Labels& prediction) {
    confusion_.add(groundTruth.classes, prediction.classes);
    if (!prediction.objects.empty()) objectMatches_.add(groundTruth, prediction);
    ConfusionMatrix imageConfusion;
    imageConfusion.add(groundTruth.classes, prediction.classes);
    for (int row = 0; row < std::ssize(classes_); ++row) {
        for (int column = 0; column < std::ssize(classes_); ++column) {
            if (const auto pixelCount = imageConfusion.count(classes_[row].id, classes_[column].id))
                imageConfusions_.push_back({imageIndex, row, column, pixelCount});
        }
    }
}

MetricRow ScoreAccumulator::createMetricRow() const {
    if (confusion_.countEvaluatedPixels() == 0) return {};
    MetricRow row{.meanIou = confusion_.meanIou(), .confusion = imageConfusions_};
    for (const ClassInfo& info : classes_) row.classIou.push_back(confusion_.iou(info.id));
    return row;
}

std::vector<ClassScore> ScoreAccumulator::computeClassScores() const {
    std::vector<ClassScore> scores;
    for (const ClassInfo& info : classes_) {
        ClassScore score{
            .iou = confusion_.iou(info.id),
            .objectF1 = objectMatches_.computeF1(info.id),
            .isOverpredicted = confusion_.countPredictedPixels(info.id) > confusion_.countGroundTruthPixels(info.id)};
        std::int64_t maxErrorCount = 0;
        for (int otherIndex = 0; otherIndex < std::ssize(classes_); ++otherIndex) {
            const ClassId otherId = classes_[otherIndex].id;
            const std::int64_t errorCount = confusion_.count(info.id, otherId) + confusion_.count(otherId, info.id);
            if (otherId == info.id || errorCount <= maxErrorCount) continue;
            maxErrorCount = errorCount;
            score.confusedClass = otherIndex;
        }
        scores.push_back(score);
    }
    return scores;
}

}  // namespace dn
