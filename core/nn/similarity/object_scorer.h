#pragma once

#include "core/nn/similarity/object_samples.h"

namespace dn {

/// Gives a predicted object its class and score, by comparing it with the accepted and the rejected objects.
class ObjectScorer {
public:
    /// `inputs` correspond to `tiles`. `priorWeight`, in [0, 1], weights the resemblance to the average example, which
    /// matters while the perceptron has seen no labeled background.
    ObjectScorer(std::span<const LabeledTile> tiles, std::span<const CellInputs> inputs, Discriminant discriminant,
                 double priorWeight);

    std::vector<SimilarObject> scoreObjects(std::vector<CroppedMask> masks, const ObjectMaps& maps,
                                            const CellInputs& inputs) const;

private:
    struct Interval {
        double low = 0;
        double high = 0;
    };

    double computeSizePenalty(const SimilarObject& object, Size tileSize) const;

    Discriminant discriminant_;
    double priorWeight_;
    Tensor acceptedDescriptors_;
    std::vector<ClassId> acceptedClasses_;
    Tensor rejectedDescriptors_;
    std::map<ClassId, Interval> logAreaRanges_;
};

}  // namespace dn
