#pragma once

#include "core/kernels/cpu/operands.h"
#include "core/nn/runtime.h"

// Conversions between LibTorch tensors and the operands of core/kernels/cpu.
namespace dn::cpu {

/// Whether the kernels support `runtime`: fp32 on a CPU with AVX2.
bool isSupported(const Runtime& runtime);
/// Also requires that `values` is not empty and that CPU autocast is disabled.
bool isSupported(const Tensor& values);

/// With AVX-512, LibTorch's GEMM uses vectors twice as wide as the custom one's.
inline bool shouldUseCustomGemm() { return !hasAvx512(); }

/// Whether autograd must record an operation on `inputs`, some of which may be undefined.
bool needsAutograd(std::initializer_list<Tensor> inputs);

/// Returns a view of the last two dimensions.
Matrix toMatrixView(const Tensor& values);

/// `maps` is [N, C, H, W].
MapShape getMapShape(const Tensor& maps);

/// Returns `maps` contiguous in channels-last memory format.
Tensor makeChannelsLastContiguous(const Tensor& maps);

/// Returns null for an undefined tensor.
inline const float* getFloatData(const Tensor& values) {
    return values.defined() ? values.const_data_ptr<float>() : nullptr;
}

/// Allocates a kernel's output. Also initializes this thread's OpenMP pool, which LibTorch sizes on first use.
Tensor allocateTensor(torch::IntArrayRef sizes, torch::ScalarType dtype = torch::kFloat);
Tensor allocateMaps(const MapShape& shape, torch::ScalarType dtype = torch::kFloat);

}  // namespace dn::cpu
