#pragma once

#include <variant>

#include "core/kernels/cpu/gemm.h"
#include "core/kernels/cpu/winograd.h"
#include "core/nn/ops/cpu/bridge.h"
#include "core/nn/ops/operations.h"

namespace dn::cpu {

/// Whether the custom convolution is faster than LibTorch's for this [out, in, side, side] kernel.
bool shouldUseCustomConvolution(const Tensor& kernel, const ConvGeometry& geometry);

/// A convolution with its weights packed for the Winograd or the im2col algorithm.
class Convolution {
public:
    Convolution(const Tensor& kernel, const ConvGeometry& geometry);

    /// `bias` may be undefined. Not differentiable.
    Tensor operator()(const Tensor& maps, const Tensor& bias, bool relu) const;

private:
    std::vector<std::int64_t> kernelSizes_;
    ConvGeometry geometry_;
    std::variant<WinogradConvolution, PackedMatrix> weights_;
};

/// A differentiable convolution with optional ReLU.
Tensor convolve(const Tensor& maps, const Tensor& kernel, const Tensor& bias, const ConvGeometry& geometry, bool relu);

}  // namespace dn::cpu
