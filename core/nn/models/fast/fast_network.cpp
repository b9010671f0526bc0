#include "core/nn/architectures.h"
#include "core/nn/backbones/backbone_network.h"
#include "core/nn/backbones/tuned_encoder.h"
#include "core/nn/layers/thread_generator.h"
#include "core/nn/models/fast/crop_features.h"
#include "core/nn/models/fast/detail_head.h"
#include "core/nn/models/fast/heads.h"

namespace dn {
namespace {

constexpr Capabilities fastCapabilities{.cropSide = ObjectDecoder::cropSide,
                                        .scoreSide = BoxHead::scoreSide,
                                        .imageStride = ImageHead::stride,
                                        .supportsPrompts = true,
                                        .proposesBoxes = true};

constexpr Capabilities fineCapabilities{.cropSide = ObjectDecoder::cropSide,
                                        .scoreSide = BoxHead::scoreSide,
                                        .imageStride = DetailHead::stride,
                                        .supportsPrompts = true,
                                        .predictsCores = true};

/// The per-box unpooling and deconvolution decoder on a backbone. With predictsCores, DetailHead (for small and
/// thin objects) replaces ImageHead and ProposalHead.
class FastNetwork : public BackboneNetwork {
public:
    FastNetwork(const ModelMetadata& metadata, const Capabilities& capabilities, const Runtime& runtime,
                const std::shared_ptr<const Backbone>& backbone)
        : BackboneNetwork(metadata, capabilities, runtime, backbone),
          objectDecoder_(register_module("object", std::make_shared<ObjectDecoder>(backbone->channelCount()))),
          neck_(register_module("neck", std::make_shared<Neck>(backbone->channelCount()))),
          boxHead_(register_module("box", std::make_shared<BoxHead>(metadata.classes.size()))) {
        if (capabilities.predictsCores) {
            detailHead_ =
                register_module("detail", std::make_shared<DetailHead>(metadata.classes.size(), backbone->stride()));
        } else {
            imageHead_ = register_module("image", std::make_shared<ImageHead>(metadata.classes.size()));
            proposalHead_ = register_module("proposals", std::make_shared<ProposalHead>(backbone->channelCount()));
        }
        if (!metadata.tunedEncoder) return;
        tunedEncoder_ =
            register_module(TunedEncoder::moduleName, std::make_shared<TunedEncoder>(*metadata.tunedEncoder, runtime));
        // Initially zero, so that adding the encoder to a trained model does not change its output.
        tunedProjection_ = addDense("fromEncoder", tunedEncoder_->channelCount(), Neck::width, 0);
    }

    Features computeFeatures(const View& view, const Box& region, bool withSemanticFeatures) const override {
        const auto [tokenSlice, bounds] = sliceTokens(view, region);
        const Tensor tokens = standardizeTokens(tokenSlice);
        const Tensor droppedOut = applyChannelDropout(tokens.unsqueeze(0));
        return {bounds, objectDecoder_->projectTokens(droppedOut[0]),
                tokens.slice(2, backbone()->channelCount() - backbone()->lastLayerChannelCount()).contiguous(),
                withSemanticFeatures ? toChannelsLast(neck_->forward(droppedOut))[0] : Tensor()};
    }

    BoxDecoder createBoxDecoder(std::span<const Crop> crops, const Tensor& pixels) const override {
        const bool withSemanticFeatures = crops.front().features.semanticFeatures.defined();
        return [this, encoded = objectDecoder_->encodeCrops(crops, preprocess(pixels)),
                semanticFeatures = withSemanticFeatures
                                       ? cropFeatures(crops, &Features::semanticFeatures, BoxHead::scoreSide / 2)
                                       : Tensor()](const Tensor& hints, ActivationTrace* trace) {
            const ObjectDecoder::Output decoded = objectDecoder_->decode(encoded, hints, trace);
            return BoxOutput{semanticFeatures.defined() ? boxHead_->forward(semanticFeatures, decoded) : Tensor(),
                             decoded.logits};
        };
    }

    Tensor scoreImage(const Tensor& pixels, const Tensor& tokens) const override {
        const Tensor input = preprocess(pixels);
        Tensor semanticFeatures = neck_->forward(applyChannelDropout(standardizeTokens(tokens)));
        if (tunedEncoder_) {
            const Tensor tunedTokens = applyChannelDropout(normalizeRows(tunedEncoder_->forward(input)));
            // Scaled down, so that the first updates of this wide layer do not swamp the neck's normalized features.
            constexpr double tunedFeatureScale = 0.25;
            semanticFeatures =
                semanticFeatures.add(toChannelsFirst(tunedProjection_->forward(tunedTokens)), tunedFeatureScale);
        }
        return detailHead_ ? detailHead_->forward(semanticFeatures, input)
                           : imageHead_->forward(semanticFeatures, input);
    }

    Tensor predictBoxes(const Tensor& tokens) const override {
        if (!proposalHead_) return Network::predictBoxes(tokens);
        return proposalHead_->forward(applyChannelDropout(standardizeTokens(tokens)));
    }

private:
    /// Each training image is encoded only a few times, so further augmentation must act on the tokens. Whole channels
    /// are dropped per example because neighboring tokens are highly correlated.
    Tensor applyChannelDropout(const Tensor& tokens) const {
        if (!is_training()) return tokens;
        constexpr double keepProbability = 0.7;
        const Tensor keepMask = torch::empty({tokens.size(0), 1, 1, tokens.size(3)}, tokens.options());
        return tokens * keepMask.bernoulli_(keepProbability, getThreadGenerator()).div_(keepProbability);
    }

    std::shared_ptr<ObjectDecoder> objectDecoder_;
    std::shared_ptr<Neck> neck_;
    std::shared_ptr<BoxHead> boxHead_;
    std::shared_ptr<DetailHead> detailHead_;  ///< If set, imageHead_ and proposalHead_ are null.
    std::shared_ptr<ImageHead> imageHead_;
    std::shared_ptr<ProposalHead> proposalHead_;
    std::shared_ptr<TunedEncoder> tunedEncoder_;  ///< Null, like tunedProjection_, unless the metadata names one.
    std::shared_ptr<Dense> tunedProjection_;
};

Architecture makeFastNetworkArchitecture(const std::string& name, const Capabilities& capabilities) {
    const auto factory = [capabilities](const ModelMetadata& metadata, const Runtime& runtime,
                                        const std::shared_ptr<const Backbone>& backbone) {
        return std::make_shared<FastNetwork>(metadata, capabilities, runtime, backbone);
    };
    return {.name = name,
            .capabilities = capabilities,
            .factory = factory,
            .loadBackbone = Dinov2::getSharedInstance,
            .supportsTunedEncoder = true};
}

}  // namespace

Architecture makeDeconvNetFastArchitecture() { return makeFastNetworkArchitecture("deconvnet-fast", fastCapabilities); }

Architecture makeDeconvNetFineArchitecture() { return makeFastNetworkArchitecture("deconvnet-fine", fineCapabilities); }

}  // namespace dn
