#include "core/nn/ops/cpu/pooling.h"

#include <torch/csrc/autograd/custom_function.h>

#include "core/kernels/cpu/pooling.h"
#include "core/nn/ops/cpu/bridge.h"

namespace dn::cpu {
namespace {

/// Calls `function` with pointers to the data of `input` and `output`: float for fp32, uint16_t for bf16.
template <class Function>
void withTypedPointers(const Tensor& input, const Tensor& output, const Function& function) {
    if (input.scalar_type() == torch::kFloat) return function(getFloatData(input), output.data_ptr<float>());
    function(static_cast<const std::uint16_t*>(input.const_data_ptr()), static_cast<std::uint16_t*>(output.data_ptr()));
}

PoolResult runPoolKernel(const Tensor& maps) {
    const MapShape shape{maps.size(0), maps.size(2) / 2, maps.size(3) / 2, maps.size(1)};
    PoolResult result{allocateMaps(shape, maps.scalar_type()), allocateMaps(shape, torch::kByte)};
    withTypedPointers(makeChannelsLastContiguous(maps), result.values, [&](const auto* input, auto* output) {
        maxPool(input, shape, output, result.switches.data_ptr<std::uint8_t>());
    });
    return result;
}

Tensor runUnpoolKernel(const Tensor& values, const Tensor& switches) {
    const MapShape shape = getMapShape(switches);
    Tensor result =
        allocateMaps({shape.batchSize, 2 * shape.height, 2 * shape.width, shape.channels}, values.scalar_type());
    withTypedPointers(makeChannelsLastContiguous(values), result, [&](const auto* input, auto* output) {
        maxUnpool(input, switches.const_data_ptr<std::uint8_t>(), shape, output);
    });
    return result;
}

Tensor runGatherKernel(const Tensor& maps, const Tensor& switches) {
    Tensor result = allocateMaps(getMapShape(switches), maps.scalar_type());
    withTypedPointers(makeChannelsLastContiguous(maps), result, [&](const auto* input, auto* output) {
        gatherAtSwitches(input, switches.const_data_ptr<std::uint8_t>(), getMapShape(switches), output);
    });
    return result;
}

struct PoolFunction : torch::autograd::Function<PoolFunction> {
    static torch::autograd::variable_list forward(torch::autograd::AutogradContext* context, const Tensor& maps) {
        const auto [values, switches] = runPoolKernel(maps);
        context->mark_non_differentiable({switches});
        context->save_for_backward({switches});
        return {values, switches};
    }

    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   const torch::autograd::variable_list& gradients) {
        return {runUnpoolKernel(gradients[0], context->get_saved_variables()[0])};
    }
};

struct UnpoolFunction : torch::autograd::Function<UnpoolFunction> {
    static Tensor forward(torch::autograd::AutogradContext* context, const Tensor& values, const Tensor& switches) {
        context->save_for_backward({switches});
        return runUnpoolKernel(values, switches);
    }

    static torch::autograd::variable_list backward(torch::autograd::AutogradContext* context,
                                                   const torch::autograd::variable_list& gradients) {
        return {runGatherKernel(gradients[0], context->get_saved_variables()[0]), Tensor()};
    }
};

}  // namespace

bool isPoolingSupported(const Tensor& maps) {
    return isSupported(Runtime{maps.device()}) &&
           (maps.scalar_type() == torch::kFloat || maps.scalar_type() == torch::kBFloat16) && maps.size(2) % 2 == 0 &&
           maps.size(3) % 2 == 0;
}

PoolResult poolMaps(const Tensor& maps) {
    if (!needsAutograd({maps})) return runPoolKernel(maps);
    const auto results = PoolFunction::apply(maps);
    return {results[0], results[1]};
}

Tensor unpoolMaps(const Tensor& values, const Tensor& switches) {
    TORCH_CHECK(values.sizes() == switches.sizes(), "values of ", values.sizes(), " do not fit switches of ",
                switches.sizes());
    const Tensor contiguousSwitches = makeChannelsLastContiguous(switches);
    return needsAutograd({values}) ? UnpoolFunction::apply(values, contiguousSwitches)
                                   : runUnpoolKernel(values, contiguousSwitches);
}

}  // namespace dn::cpu
