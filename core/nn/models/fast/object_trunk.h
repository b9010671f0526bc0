#pragma once

#include "core/nn/network.h"

namespace dn {

/// Predicts, on a 14×14 grid, which cells of a crop belong to the hinted object. Besides learned features it uses the
/// pairwise similarity of the encoder's features, which generalizes to unseen objects.
class ObjectTrunk : public Block {
public:
    static constexpr int width = 96;
    static constexpr int side = 14;

    /// Pairwise similarity of a crop's cells, [N, cells, cells].
    struct Affinity {
        Tensor cosine;
        Tensor sharpWeights;  ///< Row-wise softmax of `cosine` at a low temperature.
        Tensor softWeights;   ///< Row-wise softmax of `cosine` at a higher temperature.
    };

    struct Output {
        Tensor maps;
        Tensor auxiliaryLogits;  ///< Intermediate object logits, for the auxiliary loss.
        Tensor logits;
    };

    ObjectTrunk();

    /// `appearanceFeatures` is the encoder's [N, channels, side, side] output, and is zero outside the image.
    static Affinity computeAffinity(const Tensor& appearanceFeatures);

    Output forward(const Tensor& input, const Affinity& affinity, const Tensor& hints) const;

private:
    /// Self-attention whose logits are biased by the cosine similarity.
    class Attention : public Block {
    public:
        Attention();
        Tensor forward(const Tensor& maps, const Tensor& cosine) const;

    private:
        std::shared_ptr<Dense> queryKeyValue_;
        std::shared_ptr<Dense> output_;
        Tensor affinityScale_;
    };

    Tensor positionEmbedding_;
    std::shared_ptr<Conv> hintProjection_;
    std::shared_ptr<Conv> auxiliaryHead_;
    std::shared_ptr<Conv> auxiliaryProjection_;
    std::shared_ptr<Conv> outputHead_;
    std::vector<std::shared_ptr<ResidualBlock>> residuals_;
    std::vector<std::shared_ptr<Attention>> attentions_;
};

}  // namespace dn
