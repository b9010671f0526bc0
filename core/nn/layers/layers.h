#pragma once

#include <torch/nn/module.h>

#include <functional>

#include "core/nn/ops/operations.h"

namespace dn {

/// The weight of one batch in batch norm's running statistics.
inline constexpr double batchNormMomentum = 0.1;

struct ConvSpec {
    int inChannels = 0;
    int outChannels = 0;
    int kernelSize = 3;
    int padding = -1;  ///< -1 selects "same" padding.
    int stride = 1;
    int dilation = 1;
    bool transposed = false;  ///< A deconvolution; `stride` must be 1.
    bool batchNorm = false;
    bool relu = true;
    double gain = 1;  ///< Scales the initial weights.
};

/// A convolution or deconvolution with optional batch norm and ReLU, on channels-last [N, C, H, W] tensors.
class Conv : public torch::nn::Module {
public:
    explicit Conv(const ConvSpec& spec);
    Tensor forward(const Tensor& maps) const;

    /// Folds batch norm into the weights and packs them. The layer is then inference-only, and `weight` is released.
    void freeze(const Runtime& runtime);

    Tensor weight;
    Tensor bias;

private:
    ConvSpec spec_;
    Tensor scale_;
    Tensor shift_;
    Tensor mean_;
    Tensor variance_;
    std::function<Tensor(const Tensor&)> frozenForward_;
};

/// A fully connected layer over the last dimension.
class Dense : public torch::nn::Module {
public:
    Dense(int inFeatures, int outFeatures, double gain = 1);
    Tensor forward(const Tensor& rows) const;

private:
    Tensor weight_;
    Tensor bias_;
};

/// A module with helpers that create and register its layers.
class Block : public torch::nn::Module {
protected:
    std::shared_ptr<Conv> addConv(const std::string& name, const ConvSpec& spec) {
        return register_module(name, std::make_shared<Conv>(spec));
    }
    std::shared_ptr<Dense> addDense(const std::string& name, int inFeatures, int outFeatures, double gain = 1) {
        return register_module(name, std::make_shared<Dense>(inFeatures, outFeatures, gain));
    }
};

/// A residual block: channel normalization, a 3×3 convolution and a 1×1 convolution.
class ResidualBlock : public Block {
public:
    ResidualBlock(int width, int dilation);
    Tensor forward(const Tensor& maps) const;

private:
    std::shared_ptr<Conv> spatial_;
    std::shared_ptr<Conv> pointwise_;
};

/// Normalizes each pixel's channels to zero mean and unit variance.
Tensor normalizeChannels(const Tensor& maps);

}  // namespace dn
