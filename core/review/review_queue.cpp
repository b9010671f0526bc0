#include "core/review/review_queue.h"

#include <tuple>

namespace dn {

std::optional<ReviewItem> ReviewItem::fromRecord(const std::string& name, const ImageRecord& record) {
    if (!record.prediction) return {};
    if (record.status != ImageStatus::approved) return ReviewItem{name, false, record.prediction->uncertainty};
    if (record.prediction->disagreement < labelErrorThreshold) return {};
    return ReviewItem{name, true, record.prediction->disagreement};
}

bool ReviewItem::operator<(const ReviewItem& other) const {
    return std::tie(other.isLabelError, other.score, name) < std::tie(isLabelError, score, other.name);
}

std::optional<PredictionScores> dismissDisagreement(const Project& project, const std::string& name) {
    auto prediction = project.readPrediction(name);
    if (!prediction) return {};
    prediction->scores.disagreement = 0;
    project.writePrediction(name, *prediction);
    return prediction->scores;
}

}  // namespace dn
