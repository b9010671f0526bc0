#include "core/nn/ops/cpu/convolution.h"

#include <torch/csrc/autograd/custom_function.h>

#include "core/kernels/cpu/im2col.h"
#include "core/nn/ops/cpu/matmul.h"
#include "core/nn/tensors.h"

namespace dn::cpu {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

bool canUseWinograd(const Tensor& kernel, const ConvGeometry& geometry) {
    return kernel.size(2) == 3 && geometry.stride == 1 && geometry.padding == geometry.dilation &&
           WinogradConvolution::isSupported(kernel.size(1), kernel.size(0));
}

/// Returns [out, side × side × in], in the element order of an im2col patch.
Tensor flattenKernel(const Tensor& kernel) { return toChannelsLast(kernel).flatten(1); }

std::variant<WinogradConvolution, PackedMatrix> packKernel(const Tensor& kernel, const ConvGeometry& geometry) {
    if (!canUseWinograd(kernel, geometry)) return PackedMatrix(toMatrixView(flattenKernel(kernel)).transposed());
    WinogradConvolution::Taps taps;
    for (int tap = 0; tap < std::ssize(taps); ++tap) {
        taps.at(tap) = {getFloatData(kernel) + tap / 3 * kernel.stride(2) + tap % 3 * kernel.stride(3), kernel.size(1),
                        kernel.size(0), kernel.stride(1), kernel.stride(0)};
    }
    return WinogradConvolution(taps, geometry.dilation);
}

Im2colConvolution makePatches(const Tensor& maps, torch::IntArrayRef kernelSizes, const ConvGeometry& geometry) {
    const Im2colConvolution patches{getMapShape(maps), static_cast<int>(kernelSizes[2]), geometry.padding,
                                    geometry.stride, geometry.dilation};
    TORCH_CHECK(maps.size(1) == kernelSizes[1] && patches.isValid(), "maps of ", maps.sizes(),
                " do not fit a kernel of ", kernelSizes);
    return patches;
}

Tensor computeInputGradient(const Tensor& gradient, const Tensor& kernel, const Im2colConvolution& patches) {
    const ConvGeometry geometry{patches.padding, patches.stride, patches.dilation};
    if (canUseWinograd(kernel, geometry))
        return Convolution(kernel.flip({2, 3}).transpose(0, 1), geometry)(gradient, {}, false);
    Tensor maps = allocateMaps(patches.shape);
    patches.computeInputGradients(getFloatData(gradient), kernel.size(0),
                                  PackedMatrix(toMatrixView(flattenKernel(kernel))).rhs(), maps.data_ptr<float>());
    return maps;
}

Tensor computeKernelGradient(const Tensor& gradient, const Tensor& maps, const Tensor& kernel,
                             const Im2colConvolution& patches) {
    const Index outChannels = kernel.size(0);
    const Tensor taps = allocateTensor({patches.kernelSize, patches.kernelSize, kernel.size(1), outChannels});
    if (canUseWinograd(kernel, {patches.padding, patches.stride, patches.dilation})) {
        WinogradConvolution::computeTapGradients(getFloatData(maps), patches.shape, getFloatData(gradient), outChannels,
                                                 patches.dilation, taps.data_ptr<float>());
    } else {
        patches.computeWeightGradients(getFloatData(maps), getFloatData(gradient), outChannels, taps.data_ptr<float>());
    }
    return taps.permute({3, 2, 0, 1});
}

struct ConvolutionFunction : torch::autograd::Function<ConvolutionFunction> {
    static Tensor forward(AutogradContext* context, const Tensor& maps, const Tensor& kernel, const Tensor& bias,
                          const ConvGeometry& geometry, bool relu) {
        Tensor result = Convolution(kernel, geometry)(maps, bias, relu);
        context->save_for_backward({maps, kernel, relu ? result : Tensor()});
        context->saved_data["geometry"] = std::tuple{geometry.padding, geometry.stride, geometry.dilation};
        return result;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const auto& [maps, kernel, reluOutput] = std::tie(saved[0], saved[1], saved[2]);
        const auto [padding, stride, dilation] = context->saved_data["geometry"].to<std::tuple<int, int, int>>();
        const Im2colConvolution patches = makePatches(maps, kernel.sizes(), {padding, stride, dilation});
        const Tensor gradient = makeChannelsLastContiguous(
            reluOutput.defined() ? torch::threshold_backward(gradients[0], reluOutput, 0) : gradients[0]);
        variable_list inputGradients(5);
        if (context->needs_input_grad(0)) inputGradients[0] = computeInputGradient(gradient, kernel, patches);
        if (context->needs_input_grad(1)) inputGradients[1] = computeKernelGradient(gradient, maps, kernel, patches);
        if (context->needs_input_grad(2)) inputGradients[2] = sumColumns(toChannelsLast(gradient).flatten(0, 2));
        return inputGradients;
    }
};

}  // namespace

bool shouldUseCustomConvolution(const Tensor& kernel, const ConvGeometry& geometry) {
    return shouldUseCustomGemm() || canUseWinograd(kernel, geometry);
}

Convolution::Convolution(const Tensor& kernel, const ConvGeometry& geometry)
    : kernelSizes_(kernel.sizes().vec()), geometry_(geometry), weights_(packKernel(kernel, geometry)) {}

Tensor Convolution::operator()(const Tensor& maps, const Tensor& bias, bool relu) const {
    const Tensor input = makeChannelsLastContiguous(maps);
    const Im2colConvolution patches = makePatches(input, kernelSizes_, geometry_);
    Tensor result = allocateMaps(patches.getOutputShape(kernelSizes_[0]));
    if (const auto* winograd = std::get_if<WinogradConvolution>(&weights_)) {
        winograd->apply(getFloatData(input), patches.shape, getFloatData(bias), relu, result.data_ptr<float>());
    } else {
        patches.convolve(getFloatData(input), std::get<PackedMatrix>(weights_).rhs(), getFloatData(bias), relu,
                         result.data_ptr<float>());
    }
    return result;
}

Tensor convolve(const Tensor& maps, const Tensor& kernel, const Tensor& bias, const ConvGeometry& geometry, bool relu) {
    if (!needsAutograd({maps, kernel, bias})) return Convolution(kernel, geometry)(maps, bias, relu);
    return ConvolutionFunction::apply(makeChannelsLastContiguous(maps), kernel, bias, geometry, relu);
}

}  // namespace dn::cpu
