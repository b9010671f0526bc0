#include "core/nn/ops/cpu/bridge.h"

#include <ATen/Parallel.h>

#include "core/kernels/cpu/buffer.h"

namespace dn::cpu {

bool isSupported(const Runtime& runtime) {
    constexpr int avx2Lanes = 8;
    return runtime.device.is_cpu() && runtime.dtype == torch::kFloat && getVectorLaneCount() == avx2Lanes;
}

bool isSupported(const Tensor& values) {
    return isSupported(Runtime{values.device(), values.scalar_type()}) && values.numel() > 0 &&
           c10::impl::tls_is_dispatch_key_excluded(c10::DispatchKey::AutocastCPU);
}

bool needsAutograd(std::initializer_list<Tensor> inputs) {
    return c10::GradMode::is_enabled() &&
           std::ranges::any_of(inputs, [](const Tensor& input) { return input.defined() && input.requires_grad(); });
}

Matrix toMatrixView(const Tensor& values) {
    return {getFloatData(values), values.size(-2), values.size(-1), values.stride(-2), values.stride(-1)};
}

MapShape getMapShape(const Tensor& maps) { return {maps.size(0), maps.size(2), maps.size(3), maps.size(1)}; }

Tensor makeChannelsLastContiguous(const Tensor& maps) { return maps.contiguous(torch::MemoryFormat::ChannelsLast); }

Tensor allocateTensor(torch::IntArrayRef sizes, torch::ScalarType dtype) {
    at::internal::lazy_init_num_threads();
    Tensor result = torch::empty(sizes, dtype);
    // Smaller blocks are usually reused by the allocator, so their pages are already mapped.
    if (result.nbytes() >= 32 << 20) preferHugePages(result.data_ptr(), result.nbytes());
    return result;
}

Tensor allocateMaps(const MapShape& shape, torch::ScalarType dtype) {
    const auto [count, height, width, channels] = shape;
    Tensor maps = allocateTensor({count, channels, height, width}, dtype);
    // Restride instead of creating a view: autograd forbids in-place changes to a view returned by a custom function.
    maps.unsafeGetTensorImpl()->empty_tensor_restride(torch::MemoryFormat::ChannelsLast);
    return maps;
}

}  // namespace dn::cpu
