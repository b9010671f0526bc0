#pragma once

#include "core/nn/runtime.h"

// Differentiable tensor operations. Each selects a custom CPU or CUDA kernel where one applies, and LibTorch otherwise.
namespace dn {

inline constexpr double normEpsilon = 1e-5;

struct ConvGeometry {
    int padding = 0;
    int stride = 1;
    int dilation = 1;
};

/// Allocates uninitialized fp32 weights on the CPU, in huge pages if they are large.
Tensor allocateWeights(torch::IntArrayRef sizes);

/// Convolves channels-last `maps` with an [out, in, side, side] `kernel`, with optional ReLU.
Tensor applyConvolution(const Tensor& maps, const Tensor& kernel, const Tensor& bias, const ConvGeometry& geometry,
                        bool relu);

/// `torch::linear(rows, weight, bias)`; `bias` must be defined.
Tensor applyLinear(const Tensor& rows, const Tensor& weight, const Tensor& bias);

/// `left.matmul(right)` for matrices or equally sized batches of them, with a faster path for fp32 on the CPU.
Tensor multiplyMatrices(const Tensor& left, const Tensor& right);

/// Normalizes to zero mean and unit variance over the last dimension.
Tensor normalizeRows(const Tensor& rows, double epsilon = normEpsilon);

/// The result of 2×2 max pooling: the maxima and their positions (switches).
struct PoolResult {
    Tensor values;
    Tensor switches;  ///< Only for `unpool`: the encoding depends on the backend.
};

PoolResult pool(const Tensor& maps);

/// Writes each value to the position that its switch records, and zero elsewhere.
Tensor unpool(const Tensor& values, const Tensor& switches);

/// `(rows * scale).softmax(-1)`, for a positive scale.
Tensor softmaxRows(const Tensor& rows, double scale = 1);

/// Returns the sum of the equally shaped `maps` and of `coarse`, resized bilinearly to their size, with optional ReLU.
Tensor addResizedMaps(const std::vector<Tensor>& maps, const Tensor& coarse, bool relu = false);

}  // namespace dn
