#pragma once

#include "core/nn/models/fast/object_decoder.h"

namespace dn {

// The class-dependent modules of deconvnet-fast, which the quick recipe trains.

/// Maps tokens to the semantic features that the per-box and whole-image branches classify.
class Neck : public Block {
public:
    static constexpr int width = 160;

    explicit Neck(int tokenWidth);

    /// Maps standardized [N, rows, columns, tokenWidth] to [N, width, rows, columns].
    Tensor forward(const Tensor& tokens) const;

private:
    std::shared_ptr<Dense> tokenProjection_;
    std::shared_ptr<ResidualBlock> contextBlock_;
};

/// The whole-image branch, in the FCN's role in the ensemble. The tokens give coarse class scores, and a narrow
/// convolutional branch on the pixels refines the boundaries.
class ImageHead : public Block {
public:
    static constexpr int stride = 2;

    explicit ImageHead(int classCount);
    Tensor forward(const Tensor& semanticFeatures, const Tensor& input) const;

private:
    std::shared_ptr<Conv> halfScaleConv_;
    std::shared_ptr<Conv> quarterScaleConv_;
    std::shared_ptr<Conv> semanticProjection_;
    std::shared_ptr<Conv> mergeConv_;
    std::shared_ptr<Conv> reduceConv_;
    std::shared_ptr<Conv> refineConv_;
    std::shared_ptr<Conv> coarseClassifier_;
    std::shared_ptr<Conv> fineClassifier_;
};

/// Computes a box's class scores: per-pixel scores plus the central object's pooled scores, weighted by its mask.
class BoxHead : public Block {
public:
    static constexpr int scoreSide = ObjectDecoder::cropSide / 2;

    explicit BoxHead(int classCount);

    /// `semanticFeatures` covers the crop at a side length of `scoreSide / 2`.
    Tensor forward(const Tensor& semanticFeatures, const ObjectDecoder::Output& decoded) const;

private:
    std::shared_ptr<Conv> semanticProjection_;
    std::shared_ptr<Conv> decoderProjection_;
    std::shared_ptr<Dense> objectProjection_;
    std::shared_ptr<Conv> pixelClassifier_;
    std::shared_ptr<Dense> objectClassifier_;
};

/// Predicts class-agnostic boxes: each cell on an object regresses the distances to that object's four edges.
class ProposalHead : public Block {
public:
    explicit ProposalHead(int tokenWidth);

    /// See Network::predictBoxes.
    Tensor forward(const Tensor& tokens) const;

private:
    std::shared_ptr<Dense> tokenProjection_;
    std::vector<std::shared_ptr<ResidualBlock>> contextBlocks_;
    std::shared_ptr<Conv> output_;
};

}  // namespace dn
