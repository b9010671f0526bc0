#pragma once

#include "core/nn/similarity/filter_bank.h"
#include "core/nn/similarity/labeled_tile.h"

namespace dn {

/// A cell's inputs are its filter responses, its similarity to the examples, and its token's principal components.
inline constexpr int similarityChannel = filterCount;
inline constexpr int firstComponentChannel = similarityChannel + 1;

/// Reduces tokens to a few channels. With all of them, a classifier would memorize a handful of examples.
struct TokenProjection {
    Tensor mean;
    Tensor components;  ///< [channels, component count]
    /// [channels, class count]. The similarity is the largest product: about 0 for an average token, and 1 for an
    /// object that is not one of the examples.
    Tensor classDirections;
    /// Converts the similarity of an example, which contributed to its direction, to that of an unseen object.
    float heldOutFactor = 1;
};

/// `ringRadius` is the width, in cells, of the surroundings that each label is contrasted with.
TokenProjection fitTokenProjection(std::span<const LabeledTile> tiles, int componentCount, double ringRadius);

/// The classifiers' inputs for the cells of one tile.
class CellInputs {
public:
    CellInputs(const FeatureTile& tile, const TokenProjection& projection);

    Size size() const { return size_; }

    /// Returns one fp32 row for each of the cell `indices`.
    Tensor gather(const Tensor& indices) const;

    /// Returns the mean row of each of `masks`.
    Tensor average(std::span<const CroppedMask> masks) const;

    /// Applies `function`, from rows of inputs to rows of outputs, to all cells. Returns [outputs, height, width].
    Tensor transform(const std::function<Tensor(const Tensor&)>& function, const Task& task) const;

private:
    Size size_;
    Tensor filterResponses_;
    Tensor projectedTokens_;
};

}  // namespace dn
