#pragma once

#include "core/nn/similarity/labeled_tile.h"

namespace dn {

/// The perceptron's outputs for each cell of a tile, in [0, 1].
struct ObjectMaps {
    FloatMap foreground;
    FloatMap depth;  ///< See computeObjectDepth.
};

/// Divides the foreground into objects, with the size and shape of the examples as a prior.
class InstanceDecoder {
public:
    /// `tiles` must have a label.
    explicit InstanceDecoder(std::span<const LabeledTile> tiles);

    /// The square root of the median area, in cells, of the class with the smallest objects.
    double objectSide() const { return objectSide_; }

    /// Smooths `logits`, which are [2, height, width], fills small holes, and clears the foreground in `excluded`.
    ObjectMaps computeMaps(const Tensor& logits, const Mask& excluded) const;

    std::vector<CroppedMask> splitIntoObjects(const ObjectMaps& maps) const;

private:
    double objectSide_;
    float minProminence_;
};

/// Returns the natural logs of the areas of each class's labels, in ascending order.
std::map<ClassId, std::vector<double>> listLogAreas(std::span<const LabeledTile> tiles);

}  // namespace dn
