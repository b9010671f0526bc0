#pragma once

#include "core/nn/network.h"

namespace dn {

/// Base class of networks with a Backbone. It stores the per-channel mean and scale of the tokens.
class BackboneNetwork : public Network {
public:
    BackboneNetwork(const ModelMetadata& metadata, const Capabilities& capabilities, const Runtime& runtime,
                    const std::shared_ptr<const Backbone>& backbone);

    void calibrate(std::span<const View> views) override;

protected:
    /// Returns an fp32 copy on the network's device, with zero mean and unit variance over the calibration images.
    Tensor standardizeTokens(const Tensor& tokens) const;

private:
    Tensor tokenMean_;
    Tensor tokenScale_;
};

}  // namespace dn
