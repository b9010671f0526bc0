#include "core/nn/architectures.h"
#include "core/nn/backbones/backbone_network.h"
#include "core/nn/backbones/dinov2.h"

namespace dn {
namespace {

constexpr Capabilities makeLinearHeadCapabilities(int backboneStride) { return {.imageStride = backboneStride / 2}; }

/// A linear probe on the backbone's tokens: the baseline for deconvnet-fast.
class LinearHead : public BackboneNetwork {
public:
    LinearHead(const ModelMetadata& metadata, const Runtime& runtime, const std::shared_ptr<const Backbone>& backbone)
        : BackboneNetwork(metadata, makeLinearHeadCapabilities(backbone->stride()), runtime, backbone),
          classifier_(addDense("classes", backbone->channelCount(), static_cast<int>(metadata.classes.size()), 0.01)) {}

    Tensor scoreImage(const Tensor& pixels, const Tensor& tokens) const override {
        const int stride = capabilities().imageStride;
        return resizeFeatureMaps(toChannelsFirst(classifier_->forward(standardizeTokens(tokens))),
                                 pixels.size(1) / stride, pixels.size(2) / stride);
    }

private:
    std::shared_ptr<Dense> classifier_;
};

}  // namespace

Architecture makeLinearHeadArchitecture() {
    return {"linear-head", makeLinearHeadCapabilities(Dinov2::patchSize), constructNetwork<LinearHead>,
            Dinov2::getSharedInstance};
}

}  // namespace dn
