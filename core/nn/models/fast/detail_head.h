#pragma once

#include "core/nn/layers/layers.h"

namespace dn {

/// The whole-image head for objects smaller or thinner than the encoder's patches. It relies mainly on the pixels, and
/// uses the tokens for context. Its last output channel is the logit of object cores (interiors).
class DetailHead : public Block {
public:
    static constexpr int stride = 2;

    /// `patchSize` is the backbone's stride.
    DetailHead(int classCount, int patchSize);
    Tensor forward(const Tensor& semanticFeatures, const Tensor& input) const;

private:
    int patchSize_;
    std::shared_ptr<Conv> halfScaleConv_;
    std::shared_ptr<Conv> quarterScaleConv_;
    std::shared_ptr<Conv> semanticProjection_;
    std::vector<std::shared_ptr<ResidualBlock>> contextBlocks_;
    std::shared_ptr<Conv> upsampleConv_;
    std::shared_ptr<Conv> refineConv_;
    std::shared_ptr<Conv> classifier_;
    std::shared_ptr<Conv> corePredictor_;
};

}  // namespace dn
