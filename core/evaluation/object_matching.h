#pragma once

#include <array>
#include <optional>

#include "core/domain/dataset.h"

namespace dn {

/// Counts the predicted objects that match a ground-truth object of their class at an IoU above 0.5. Pixels whose
/// ground truth is `ignoreId` are excluded, and so is a predicted object that lies mostly on them.
class ObjectMatchCounts {
public:
    /// Both arguments must have object maps of the same size.
    void add(const Labels& groundTruth, const Labels& prediction);

    /// Returns nullopt for a class without ground-truth objects.
    std::optional<double> computeF1(ClassId id) const;

private:
    std::array<std::int64_t, 256> groundTruthCounts_{};
    std::array<std::int64_t, 256> predictedCounts_{};
    std::array<std::int64_t, 256> matchCounts_{};
};

}  // namespace dn
