#pragma once

#include "core/nn/ops/operations.h"

namespace dn {

namespace cpu {
class Convolution;
class PackedMatrix;
class QuantizedMatrix;
}  // namespace cpu

// Inference-only layers with weights prepacked for the runtime and, where possible, a fused activation. They use
// core/kernels/cpu in fp32, oneDNN in bf16, and LibTorch's standard operators otherwise.

/// Returns `runtime` with int16 GEMMs if its kernels have them. They are faster than fp32 and as accurate as fp16.
Runtime enableInt16Gemm(Runtime runtime);

class FusedLinear {
public:
    enum class Activation : std::uint8_t { none, relu, gelu };

    FusedLinear(const Tensor& weight, const Tensor& bias, Activation activation, const Runtime& runtime);

    /// `rows` must be two-dimensional.
    Tensor operator()(const Tensor& rows) const;

    /// Adds the contiguous `addend`, which has as many elements as the result, before the activation.
    Tensor operator()(const Tensor& rows, const Tensor& addend) const;

    /// Adds the result to a contiguous fp32 `sum`. The layer must have no activation.
    void accumulate(Tensor& sum, const Tensor& rows) const;

private:
    Tensor multiplyPacked(const Tensor& rows, const Tensor& addend) const;
    void multiplyPacked(const Tensor& rows, const Tensor& addend, Tensor& output) const;
    Tensor multiplyWithLibTorch(const Tensor& rows, Activation activation) const;

    /// Exactly one of the next three members holds the weights.
    std::shared_ptr<const cpu::PackedMatrix> packedWeight_;
    std::shared_ptr<const cpu::QuantizedMatrix> quantizedWeight_;
    Tensor weight_;
    Tensor bias_;
    Activation activation_;
    Runtime runtime_;
};

class FusedConv {
public:
    FusedConv(const Tensor& weight, const Tensor& bias, ConvGeometry geometry, bool relu, const Runtime& runtime);
    Tensor operator()(const Tensor& maps) const;

private:
    struct OneDnnWeight;

    /// Exactly one of the next three members holds the weights.
    std::shared_ptr<const cpu::Convolution> packedWeight_;
    std::shared_ptr<OneDnnWeight> oneDnnWeight_;
    Tensor weight_;
    Tensor bias_;
    ConvGeometry geometry_;
    bool relu_;
    Runtime runtime_;
};

/// Multi-head attention on [tokens, width] inputs. Their rows are divided into `windowCount` equal runs, and a query
/// attends only to the keys of the same run. Differentiable, unlike the layers above.
Tensor computeAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, int headCount,
                        std::int64_t windowCount = 1, const Runtime& runtime = {});

}  // namespace dn
