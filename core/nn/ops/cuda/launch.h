#pragma once

#include "core/kernels/cuda/kernel.h"
#include "core/nn/runtime.h"

namespace dn::cuda {

/// Runs `kernel` for each index in [0, count), on LibTorch's current stream for `device`.
void launchKernel(const Kernel& kernel, std::int64_t count, const torch::Device& device);

template <class Value>
Value* getDataPointer(const Tensor& tensor) {
    return static_cast<Value*>(tensor.data_ptr());
}

/// Copies trivially copyable values to a byte tensor on `device`.
template <class Value>
Tensor copyToDevice(std::span<Value> values, const torch::Device& device) {
    const auto bytes = std::as_bytes(values);
    return torch::from_blob(const_cast<std::byte*>(bytes.data()), {std::ssize(bytes)}, torch::kByte)
        .to(device, torch::kByte, false, true);
}

/// Calls `function` with a float or a Bf16 tag, according to the dtype of `tensor`.
template <class Function>
void dispatchByDtype(const Tensor& tensor, const Function& function) {
    if (tensor.scalar_type() == torch::kBFloat16) return function(Bf16{});
    TORCH_CHECK(tensor.scalar_type() == torch::kFloat, "the kernels require fp32 or bf16, got ", tensor.scalar_type());
    function(float{});
}

}  // namespace dn::cuda
