#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// Counts pixels by ground-truth and predicted class id. Metrics follow the VOC protocol: counts are accumulated over
/// all images, and pixels whose ground truth is `ignoreId` are excluded. A predicted `ignoreId` counts as an error.
class ConfusionMatrix {
public:
    /// Throws Error when the sizes differ.
    void add(const LabelMap& truth, const LabelMap& prediction);

    std::int64_t count(ClassId truth, ClassId prediction) const { return counts_[truth * idCount + prediction]; }
    std::int64_t countGroundTruthPixels(ClassId id) const;
    std::int64_t countPredictedPixels(ClassId id) const;
    std::int64_t countEvaluatedPixels() const;

    /// Intersection over union; nullopt for a class that is absent from the ground truth.
    std::optional<double> iou(ClassId id) const;

    /// The mean is over the classes present in the ground truth. Both metrics are 0 if no pixel has been counted.
    double meanIou() const;
    double pixelAccuracy() const;

private:
    static constexpr std::size_t idCount = 256;
    std::vector<std::int64_t> counts_ = std::vector<std::int64_t>(idCount * idCount);
};

}  // namespace dn
