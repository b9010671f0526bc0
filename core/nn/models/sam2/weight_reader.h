#pragma once

#include "core/nn/ops/fused.h"
#include "core/nn/weights.h"

namespace dn::sam2 {

/// The fp32 parameters of y = x weightᵀ + bias.
struct LinearWeights {
    Tensor weight;
    Tensor bias;

    /// Returns the single layer that equals this one applied to the output of `previous`.
    LinearWeights compose(const LinearWeights& previous) const;
};

struct LayerNorm {
    Tensor scale;
    Tensor shift;
    double epsilon = normEpsilon;

    Tensor operator()(const Tensor& rows) const {
        return torch::layer_norm(rows, scale.sizes(), scale, shift, epsilon);
    }

    /// Returns `next` with this norm's scale and shift folded in, for use after normalizeRows.
    LinearWeights foldInto(const LinearWeights& next) const;
};

/// Reads the tensors under one name prefix of a file in the layout of Hugging Face's transformers. It copies them to
/// the device, so the file can be unmapped afterwards. Throws Error for a missing tensor or an unexpected shape.
class WeightReader {
public:
    WeightReader(const Weights& weights, const Runtime& runtime, std::string prefix = "")
        : weights_(&weights), runtime_(runtime), prefix_(std::move(prefix)) {}

    const Runtime& runtime() const { return runtime_; }
    WeightReader selectModule(const std::string& name) const { return {*weights_, runtime_, prefix_ + name + "."}; }

    Tensor readTensor(const std::string& name, torch::IntArrayRef shape) const;
    LayerNorm readLayerNorm(const std::string& name, int width, double epsilon = normEpsilon) const;
    LinearWeights readLinear(const std::string& name, int inFeatures, int outFeatures) const;

    /// A convolution whose stride equals `kernelSide`, as a linear layer on the concatenated tokens under the kernel.
    LinearWeights readConvolution(const std::string& name, int inChannels, int outChannels, int kernelSide = 1) const;

    /// A 2×2 transposed convolution with stride 2, as a linear layer from a token to its four children.
    LinearWeights readDeconvolution(const std::string& name, int inChannels, int outChannels) const;

    FusedLinear pack(const LinearWeights& linear,
                     FusedLinear::Activation activation = FusedLinear::Activation::none) const {
        return {linear.weight, linear.bias, activation, runtime_};
    }

private:
    const Weights* weights_;
    Runtime runtime_;
    std::string prefix_;
};

}  // namespace dn::sam2
