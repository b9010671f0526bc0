#pragma once

#include "core/nn/similarity/cell_inputs.h"
#include "core/nn/similarity/instance_decoder.h"
#include "core/nn/similarity/perceptron.h"

namespace dn {

/// A linear score for "object or not", fitted without labeled background. The mean of all unlabeled cells differs
/// from the objects' mean in the same direction as the background's does, whatever fraction of them are objects.
class Discriminant {
public:
    /// All arguments are rows of CellInputs.
    Discriminant(const std::map<ClassId, Tensor>& objects, const Tensor& rings, const Tensor& unlabeled);

    /// Returns about 0 for a row of the background and 1 for one of an object.
    Tensor score(const Tensor& inputs) const;

private:
    Tensor weights_;  ///< [inputs, classes]
    Tensor biases_;
};

/// The training samples of an object finder. A target is the foreground (0 or 1) and the depth (negative if unknown).
class ObjectSamples {
public:
    /// `inputs` correspond to `tiles`.
    ObjectSamples(std::span<const LabeledTile> tiles, std::span<const CellInputs> inputs, double objectSide,
                  float heldOutFactor);

    const Discriminant& discriminant() const { return *discriminant_; }

    /// Returns the samples that the labels determine. Those of incomplete tiles are weighted by `exampleWeight`.
    std::vector<SampleGroup> listLabeledGroups(double exampleWeight) const;

    /// Returns the unlabeled samples of incomplete tiles that the discriminant is confident about.
    std::vector<SampleGroup> listConfidentGroups(double weight) const;

private:
    struct TileSamples {
        bool isComplete = false;
        std::map<ClassId, SampleGroup> objects;  ///< Their weights sum to 1.
        Tensor rings;
        Tensor isAdjacent;  ///< For each row of `rings`, whether it touches an object.
        Tensor distant;
        Tensor rejected;
        double objectFraction = 0;  ///< The area of the objects over that of the distant cells.
    };

    static TileSamples sampleTile(const LabeledTile& tile, const CellInputs& inputs, double objectSide,
                                  std::int64_t count);

    std::vector<TileSamples> tiles_;
    std::optional<Discriminant> discriminant_;
};

/// Returns samples that take `objects`, which were predicted from `maps`, as labels. The rest of the foreground is
/// left out, except that `falseObjects` are background. The objects' samples are weighted by `objectWeight`.
std::vector<SampleGroup> samplePseudoLabels(const LabeledTile& tile, const CellInputs& inputs, const ObjectMaps& maps,
                                            std::span<const CroppedMask> objects,
                                            std::span<const CroppedMask> falseObjects, double objectSide,
                                            double objectWeight);

}  // namespace dn
