#include "core/evaluation/confusion_matrix.h"

#include <numeric>

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {

void ConfusionMatrix::add(const LabelMap& truth, const LabelMap& prediction) {
    if (truth.size() != prediction.size()) {
        throw Error(i18n::tr("the labels are {}x{}, but the prediction is {}x{}", truth.width(), truth.height(),
                             prediction.width(), prediction.height()));
    }
    const ClassId* predicted = prediction.data();
    for (const ClassId id : truth.pixels()) {
        if (id != ignoreId) ++counts_[id * idCount + *predicted];
        ++predicted;
    }
}

std::int64_t ConfusionMatrix::countGroundTruthPixels(ClassId id) const {
    const auto row = std::span(counts_).subspan(id * idCount, idCount);
    return std::reduce(row.begin(), row.end());
}

std::int64_t ConfusionMatrix::countPredictedPixels(ClassId id) const {
    std::int64_t sum = 0;
    for (ClassId truth = 0; truth < ignoreId; ++truth) sum += count(truth, id);
    return sum;
}

std::int64_t ConfusionMatrix::countEvaluatedPixels() const { return std::reduce(counts_.begin(), counts_.end()); }

std::optional<double> ConfusionMatrix::iou(ClassId id) const {
    const std::int64_t groundTruthCount = countGroundTruthPixels(id);
    if (groundTruthCount == 0) return std::nullopt;
    return static_cast<double>(count(id, id)) /
           static_cast<double>(groundTruthCount + countPredictedPixels(id) - count(id, id));
}

double ConfusionMatrix::meanIou() const {
    double sum = 0;
    int classCount = 0;
    for (ClassId id = 0; id < ignoreId; ++id) {
        if (const auto score = iou(id)) {
            sum += *score;
            ++classCount;
        }
    }
    return classCount == 0 ? 0 : sum / classCount;
}

double ConfusionMatrix::pixelAccuracy() const {
    std::int64_t correctCount = 0;
    for (ClassId id = 0; id < ignoreId; ++id) correctCount += count(id, id);
    const std::int64_t totalCount = countEvaluatedPixels();
    return totalCount == 0 ? 0 : static_cast<double>(correctCount) / static_cast<double>(totalCount);
}

}  // namespace dn
