#pragma once

#include <map>

#include "core/inference/tiled_inference.h"
#include "core/project/storage/project_settings.h"

namespace dn {

struct Disagreement {
    double value = 0;  ///< In [0, 1]; 1 if the model is certain of another class in the whole region.
    Box region;        ///< In image coordinates.
};

/// Pixel counts of one class, at the resolution of the model's probabilities.
struct ClassOverlap {
    std::int64_t labeledCount = 0;
    std::int64_t predictedCount = 0;
    std::int64_t intersectionCount = 0;

    std::int64_t countUnion() const { return labeledCount + predictedCount - intersectionCount; }

    ClassOverlap& operator+=(const ClassOverlap& other) {
        labeledCount += other.labeledCount;
        predictedCount += other.predictedCount;
        intersectionCount += other.intersectionCount;
        return *this;
    }
};

/// How a model's prediction compares with the labels of one image. The class ids are the project's.
struct LabelComparison {
    /// The largest disagreement for each pair of a labeled and a predicted class.
    std::map<std::pair<ClassId, ClassId>, Disagreement> disagreements;
    std::map<ClassId, ClassOverlap> overlaps;
};

/// Compares an approved image with a model's prediction, tile by tile, by finding the small squares in which the model
/// most confidently contradicts the labels. A pixel's score is the probability margin of the best other class over the
/// labeled class. The square is large enough that small boundary differences contribute little. Pixels of classes that
/// the model lacks are skipped. A model memorizes the wrong labels that it is trained on, but not their vertically
/// flipped form, so each tile is also evaluated flipped. That result is discarded if its mismatch fraction is much
/// higher, as for street scenes.
class LabelErrorSearch {
public:
    /// `config` and `settings` must outlive this object.
    LabelErrorSearch(const InferenceConfig& config, const ProjectSettings& settings, const Image& image,
                     LabelMap labels);

    void searchTile(Pipeline& tilePipeline, const Task& task);
    const LabelComparison& comparison() const { return comparison_; }

private:
    const InferenceConfig& config_;
    const ProjectSettings& settings_;
    std::shared_ptr<const Image> flippedImage_;
    LabelMap labels_;
    LabelComparison comparison_;
};

}  // namespace dn
