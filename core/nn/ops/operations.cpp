#include "core/nn/ops/operations.h"

#include "core/kernels/cpu/resize.h"
#include "core/kernels/cpu/row_ops.h"
#include "core/nn/ops/cpu/bridge.h"
#include "core/nn/ops/cpu/convolution.h"
#include "core/nn/ops/cpu/matmul.h"
#include "core/nn/ops/cpu/pooling.h"
#include "core/nn/ops/cuda/pooling.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

bool isFusable(const Tensor& values) { return cpu::isSupported(values) && !cpu::needsAutograd({values}); }

}  // namespace

Tensor allocateWeights(torch::IntArrayRef sizes) { return cpu::allocateTensor(sizes); }

Tensor applyConvolution(const Tensor& maps, const Tensor& kernel, const Tensor& bias, const ConvGeometry& geometry,
                        bool relu) {
    if (cpu::isSupported(maps) && cpu::shouldUseCustomConvolution(kernel, geometry))
        return cpu::convolve(maps, kernel, bias, geometry, relu);
    Tensor output = torch::conv2d(maps, kernel.contiguous(torch::MemoryFormat::ChannelsLast), bias, geometry.stride,
                                  geometry.padding, geometry.dilation);
    return relu ? output.relu_() : output;
}

Tensor applyLinear(const Tensor& rows, const Tensor& weight, const Tensor& bias) {
    if (!cpu::isSupported(rows) || !cpu::shouldUseCustomGemm()) return torch::linear(rows, weight, bias);
    std::vector<std::int64_t> sizes = rows.sizes().vec();
    sizes.back() = bias.size(0);
    return cpu::matmul(rows.reshape({-1, rows.size(-1)}), weight.t(), bias).view(sizes);
}

Tensor multiplyMatrices(const Tensor& left, const Tensor& right) {
    if (!cpu::isSupported(left) || !cpu::isSupported(right) || !cpu::shouldUseCustomGemm()) return left.matmul(right);
    if (left.dim() <= 3) return cpu::matmul(left, right);
    return cpu::matmul(left.flatten(0, -3), right.flatten(0, -3)).unflatten(0, left.sizes().slice(0, left.dim() - 2));
}

Tensor normalizeRows(const Tensor& rows, double epsilon) {
    const std::int64_t columns = rows.size(-1);
    // Autocast runs layer norm at its input's precision, so it need not be checked here.
    if (!cpu::isSupported(Runtime{rows.device(), rows.scalar_type()}) || cpu::needsAutograd({rows}))
        return torch::layer_norm(rows, {columns}, {}, {}, epsilon);
    Tensor result = cpu::allocateTensor(rows.sizes());
    cpu::normalize(cpu::getFloatData(rows.contiguous()), rows.numel() / columns, columns, static_cast<float>(epsilon),
                   result.data_ptr<float>());
    return result;
}

PoolResult pool(const Tensor& maps) {
    if (cuda::isPoolingSupported(maps)) return cuda::poolMaps(maps);
    if (cpu::isPoolingSupported(maps)) return cpu::poolMaps(maps);
    auto [values, switches] = torch::max_pool2d_with_indices(maps, 2);
    return {values, switches};
}

Tensor unpool(const Tensor& values, const Tensor& switches) {
    if (cuda::isUnpoolingSupported(switches)) return cuda::unpoolMaps(values, switches);
    if (switches.is_cpu() && switches.scalar_type() == torch::kByte) return cpu::unpoolMaps(values, switches);
    // Autocast would convert the maps to fp32, although unpooling only copies values.
    const c10::impl::ExcludeDispatchKeyGuard disableAutocast(c10::autocast_dispatch_keyset);
    return torch::max_unpool2d(values.contiguous(torch::MemoryFormat::ChannelsLast), switches,
                               {values.size(2) * 2, values.size(3) * 2});
}

Tensor softmaxRows(const Tensor& rows, double scale) {
    if (!isFusable(rows)) return (scale == 1 ? rows : rows * scale).softmax(-1);
    Tensor result = cpu::allocateTensor(rows.sizes());
    cpu::softmax(cpu::getFloatData(rows.contiguous()), rows.numel() / rows.size(-1), rows.size(-1),
                 static_cast<float>(scale), result.data_ptr<float>());
    return result;
}

Tensor addResizedMaps(const std::vector<Tensor>& maps, const Tensor& coarse, bool relu) {
    const Tensor& first = maps.front();
    const auto isCompatible = [&](const Tensor& other) { return isFusable(other) && other.sizes() == first.sizes(); };
    if (!isFusable(coarse) || !std::ranges::all_of(maps, isCompatible) || coarse.size(0) != first.size(0) ||
        coarse.size(1) != first.size(1)) {
        Tensor sum = first + resizeFeatureMaps(coarse, first.size(2), first.size(3));
        for (const Tensor& other : std::span(maps).subspan(1)) sum.add_(other);
        return relu ? sum.relu_() : sum;
    }
    std::vector<Tensor> contiguousMaps;
    std::vector<const float*> addends;
    addends.reserve(maps.size());
    for (const Tensor& map : maps)
        addends.push_back(cpu::getFloatData(contiguousMaps.emplace_back(cpu::makeChannelsLastContiguous(map))));
    Tensor sum = cpu::allocateMaps(cpu::getMapShape(first));
    cpu::sumWithResized(addends, cpu::getMapShape(first), cpu::getFloatData(cpu::makeChannelsLastContiguous(coarse)),
                        cpu::getMapShape(coarse), relu, sum.data_ptr<float>());
    return sum;
}

}  // namespace dn
