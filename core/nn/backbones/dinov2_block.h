#pragma once

#include <optional>

#include "core/nn/ops/fused.h"

namespace dn {

inline constexpr double dinov2NormEpsilon = 1e-6;

/// One transformer block of DINOv2. Each norm's scale and shift, and each layer scale, are folded into a linear layer.
class Dinov2Block {
public:
    /// Returns an fp32 tensor by its name in the Hugging Face weight file. The block does not modify it.
    using TensorGetter = std::function<Tensor(const std::string& name, torch::IntArrayRef shape)>;

    /// Returns the common prefix of the tensor names of block `index`.
    static std::string getTensorPrefix(int index);

    /// With `inferenceRuntime`, the weights are copied and prepacked. Without it, the block is differentiable with
    /// respect to the getter's tensors, and is valid for one forward and backward pass.
    Dinov2Block(int index, int width, const TensorGetter& getTensor, const std::optional<Runtime>& inferenceRuntime);

    /// Updates the fp32 residual stream `tokens`: [imageCount × tokens per image, width].
    void apply(Tensor& tokens, std::int64_t imageCount) const;

private:
    class Linear {
    public:
        Linear() = default;
        Linear(const Tensor& weight, const Tensor& bias, bool hasGelu, const std::optional<Runtime>& inferenceRuntime);
        Tensor operator()(const Tensor& rows) const;
        void accumulate(Tensor& sum, const Tensor& rows) const;

    private:
        std::optional<FusedLinear> packed_;  ///< If set, `weight_` and `bias_` are undefined.
        Tensor weight_;
        Tensor bias_;
        bool hasGelu_ = false;
    };

    Linear queryKeyValue_;
    Linear attentionOutput_;
    Linear mlpUp_;
    Linear mlpDown_;
};

}  // namespace dn
