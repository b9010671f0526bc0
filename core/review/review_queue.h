#pragma once

#include <optional>
#include <string>

#include "core/project/storage/project.h"

namespace dn {

/// Minimum disagreement at which an approved image is flagged as a likely label error.
inline constexpr double labelErrorThreshold = 0.5;

/// An image that needs review. Likely label errors sort first, since they affect all later training runs, followed by
/// uncertain images. Each group is sorted by descending score.
struct ReviewItem {
    std::string name;
    bool isLabelError = false;
    double score = 0;  ///< The disagreement if isLabelError is set; otherwise the uncertainty.

    /// Returns nullopt for an image without a prediction, or an approved one with disagreement below
    /// labelErrorThreshold.
    static std::optional<ReviewItem> fromRecord(const std::string& name, const ImageRecord& record);

    bool operator<(const ReviewItem& other) const;
    bool operator==(const ReviewItem&) const = default;
};

/// Removes an approved image from the queue until its next prediction. Returns the updated scores, or nullopt if it has
/// no prediction.
std::optional<PredictionScores> dismissDisagreement(const Project& project, const std::string& name);

}  // namespace dn
