#include "core/nn/ops/cuda/pooling.h"

#include <torch/csrc/autograd/custom_function.h>

#include "core/nn/ops/cuda/launch.h"

namespace dn::cuda {
namespace {

constexpr auto packedLayout = torch::MemoryFormat::ChannelsLast;

Tensor toPackedLayout(const Tensor& maps) {
    const Tensor contiguous = maps.contiguous(packedLayout);
    return contiguous.storage_offset() % packLanes == 0 ? contiguous : contiguous.clone(packedLayout);
}

Tensor allocateMapsLike(const Tensor& maps, std::int64_t height, std::int64_t width, torch::ScalarType dtype) {
    return torch::empty({maps.size(0), maps.size(1), height, width}, maps.options().dtype(dtype), packedLayout);
}

template <template <class> class Body>
void launchPoolingKernel(const Tensor& input, const Tensor& output, const Tensor& switches) {
    const auto packsPerPixel = static_cast<int>(switches.size(1) / packLanes);
    const Tensor source = toPackedLayout(input);
    dispatchByDtype(input, [&]<class Value>(Value) {
        launchKernel(Body<Value>{{packsPerPixel, packsPerPixel * static_cast<int>(switches.size(3))},
                                 getDataPointer<Pack<Value>>(source),
                                 getDataPointer<Pack<Value>>(output),
                                 getDataPointer<SwitchPack>(switches)},
                     switches.numel() / packLanes, input.device());
    });
}

/// Scatters pooled-size `maps` to the switch positions, or gathers full-size `maps` from them. Each is the other's
/// gradient.
Tensor applySwitches(const Tensor& maps, const Tensor& switches) {
    const int scale = maps.sizes() == switches.sizes() ? 2 : 1;
    Tensor result = allocateMapsLike(maps, scale * switches.size(2), scale * switches.size(3), maps.scalar_type());
    (scale == 2 ? launchPoolingKernel<Unpool> : launchPoolingKernel<Gather>)(maps, result, switches);
    return result;
}

struct ApplySwitchesFunction : torch::autograd::Function<ApplySwitchesFunction> {
    /// `pooled.values`, if defined, is the output that pooling already computed along with the switches.
    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& maps, const PoolResult& pooled) {
        context->saved_data["switches"] = pooled.switches;
        return pooled.values.defined() ? pooled.values : applySwitches(maps, pooled.switches);
    }

    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   const torch::autograd::variable_list& gradients) {
        return {applySwitches(gradients[0], context->saved_data["switches"].toTensor()), Tensor()};
    }
};

}  // namespace

bool isPoolingSupported(const Tensor& maps) {
    return areKernelsEnabled(maps.device()) && maps.size(1) % packLanes == 0 && maps.size(2) % 2 == 0 &&
           maps.size(3) % 2 == 0;
}

bool isUnpoolingSupported(const Tensor& switches) {
    return areKernelsEnabled(switches.device()) && switches.scalar_type() == torch::kByte &&
           switches.size(1) % packLanes == 0;
}

PoolResult poolMaps(const Tensor& maps) {
    const auto allocateHalfSize = [&maps](auto dtype) {
        return allocateMapsLike(maps, maps.size(2) / 2, maps.size(3) / 2, dtype);
    };
    PoolResult result{allocateHalfSize(maps.scalar_type()), allocateHalfSize(torch::kByte)};
    launchPoolingKernel<Pool>(maps.detach(), result.values, result.switches);
    if (maps.requires_grad()) result.values = ApplySwitchesFunction::apply(maps, result);
    return result;
}

Tensor unpoolMaps(const Tensor& values, const Tensor& switches) {
    TORCH_CHECK(values.sizes() == switches.sizes(), "values of ", values.sizes(), " do not fit switches of ",
                switches.sizes());
    return values.requires_grad() ? ApplySwitchesFunction::apply(values, PoolResult{{}, toPackedLayout(switches)})
                                  : applySwitches(values, toPackedLayout(switches));
}

}  // namespace dn::cuda
