#pragma once

#include <array>
#include <optional>

#include "core/domain/class_table.h"
#include "core/domain/dataset.h"
#include "core/evaluation/confusion_matrix.h"

namespace dn {

/// Size bins: an object is in the first bin whose limit squared exceeds its area, or else in an extra last bin. The
/// first two limits are COCO's.
inline constexpr std::array objectSizeLimits{32, 96, 192};

/// Band widths in pixels: a pixel is in every band whose width exceeds its distance to a ground-truth boundary, or else
/// in an extra last band.
inline constexpr std::array boundaryBandWidths{2, 5, 10};

/// One image's ground truth, preprocessed once for any number of predictions.
struct PreparedGroundTruth {
    /// If `groundTruth` has no objects, the connected components of each class are used instead.
    PreparedGroundTruth(Labels groundTruth, const ClassTable& classes);

    Labels labels;
    std::array<LabelMap, boundaryBandWidths.size() + 1> bands;  ///< Class maps, with `ignoreId` outside each band.
};

/// Breaks a model's errors down by class, by ground-truth object size, and by distance to a ground-truth boundary.
class ErrorAnalysis {
public:
    /// Statistics of the ground-truth objects in one size bin.
    struct SizeBinStatistics {
        int count = 0;
        int detectedCount = 0;   ///< Objects with more than half of their pixels correct.
        double accuracySum = 0;  ///< Sum of per-object pixel accuracies, so that all objects have equal weight.
    };

    /// Throws Error when the sizes differ.
    void add(const PreparedGroundTruth& truth, const LabelMap& prediction);

    const ConfusionMatrix& overall() const { return overall_; }
    const auto& bySize() const { return bySize_; }
    const auto& byBand() const { return byBand_; }

private:
    ConfusionMatrix overall_;
    std::array<SizeBinStatistics, objectSizeLimits.size() + 1> bySize_{};
    std::array<ConfusionMatrix, boundaryBandWidths.size() + 1> byBand_;
};

}  // namespace dn
