#pragma once

#include "core/evaluation/confusion_matrix.h"
#include "core/evaluation/object_matching.h"
#include "core/runs/run_directory.h"

namespace dn {

/// Accumulates the predictions for validation tiles. Labels have class ids, not indices.
class ScoreAccumulator {
public:
    explicit ScoreAccumulator(ClassTable classes) : classes_(std::move(classes)) {}

    /// Objects are matched only if `prediction` has them.
    void addTile(int imageIndex, const Labels& groundTruth, const Labels& prediction);

    const ConfusionMatrix& confusion() const { return confusion_; }

    /// Returns a row without a mean IoU if no pixel was scored.
    MetricRow createMetricRow() const;

    /// ClassScore::imageCount is 0.
    std::vector<ClassScore> computeClassScores() const;

private:
    ClassTable classes_;
    ConfusionMatrix confusion_;
    ObjectMatchCounts objectMatches_;
    std::vector<ConfusionCount> imageConfusions_;
};

}  // namespace dn
