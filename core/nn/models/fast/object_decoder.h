#pragma once

#include "core/nn/models/fast/object_trunk.h"

namespace dn {

/// The class-agnostic per-box network. A narrow stem pools the crop and records the switches, the trunk selects the
/// object, and three unpooling and deconvolution levels decode its mask. Training new classes does not change its
/// weights.
class ObjectDecoder : public Block {
public:
    static constexpr int cropSide = 112;
    /// Channel counts at side lengths 112, 56 and 28.
    static constexpr std::array widths{8, 24, 48};

    /// The hint-independent activations of a batch.
    struct EncodedCrops {
        std::array<Tensor, widths.size()> skipFeatures;
        std::array<Tensor, widths.size()> switches;
        Tensor trunkInput;
        ObjectTrunk::Affinity affinity;
    };

    struct Output {
        std::vector<Tensor> logits;  ///< From coarse to fine.
        Tensor halfSizeMaps;         ///< The features at 56 pixels, for the class scores.
    };

    explicit ObjectDecoder(int tokenWidth);

    /// Computes Features::shapeFeatures from standardized tokens.
    Tensor projectTokens(const Tensor& tokens) const { return tokenProjection_->forward(tokens); }

    EncodedCrops encodeCrops(std::span<const Crop> crops, const Tensor& input) const;
    Output decode(const EncodedCrops& encoded, const Tensor& hints, ActivationTrace* trace) const;

private:
    struct Level {
        std::vector<std::shared_ptr<Conv>> stem;
        std::shared_ptr<Conv> unpoolProjection;
        std::shared_ptr<Conv> upsampleProjection;
        std::shared_ptr<Conv> guideProjection;
        std::vector<std::shared_ptr<Conv>> deconvolutions;
        std::shared_ptr<Conv> logitCorrection;
    };

    std::shared_ptr<Dense> tokenProjection_;
    std::shared_ptr<Conv> stemProjection_;
    std::shared_ptr<ObjectTrunk> trunk_;
    std::array<Level, widths.size()> levels_;
};

}  // namespace dn
