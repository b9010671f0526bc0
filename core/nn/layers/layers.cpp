#include "core/nn/layers/layers.h"

#include <torch/utils.h>

#include "core/nn/layers/weight_init.h"
#include "core/nn/ops/fused.h"
#include "core/nn/tensors.h"

namespace dn {
namespace {

/// A stride-1 deconvolution is a convolution with its kernel flipped and its channels swapped.
Tensor toConvolutionKernel(const Tensor& deconvolution) { return deconvolution.flip({2, 3}).transpose(0, 1); }

/// Matches the paper's fc6 and fc7, whose large fan-in and few output positions make a single GEMM fastest.
bool isFullyConnected(const ConvSpec& spec) {
    return spec.padding == 0 && spec.stride == 1 && spec.dilation == 1 &&
           spec.inChannels * spec.kernelSize * spec.kernelSize >= 2048;
}

}  // namespace

Conv::Conv(const ConvSpec& spec) : spec_(spec) {
    if (spec_.padding < 0) spec_.padding = spec.kernelSize / 2 * spec.dilation;
    const double standardDeviation =
        spec.gain * std::sqrt((spec.relu ? 2.0 : 1.0) / (spec.inChannels * spec.kernelSize * spec.kernelSize));
    const auto [rows, columns] =
        spec.transposed ? std::pair{spec.inChannels, spec.outChannels} : std::pair{spec.outChannels, spec.inChannels};
    weight = register_parameter(
        "weight",
        initializeNormal(allocateWeights({rows, columns, spec.kernelSize, spec.kernelSize}), standardDeviation));
    bias = register_parameter("bias", torch::zeros(spec.outChannels));
    if (!spec.batchNorm) return;
    scale_ = register_parameter("scale", torch::ones(spec.outChannels));
    shift_ = register_parameter("shift", torch::zeros(spec.outChannels));
    mean_ = register_buffer("mean", torch::zeros(spec.outChannels));
    variance_ = register_buffer("variance", torch::ones(spec.outChannels));
}

Tensor Conv::forward(const Tensor& maps) const {
    if (frozenForward_) return frozenForward_(maps);
    Tensor output;
    if (spec_.transposed && spec_.padding == 0) {
        output = torch::conv_transpose2d(maps, weight, bias).contiguous(torch::MemoryFormat::ChannelsLast);
    } else {
        const Tensor kernel = spec_.transposed ? toConvolutionKernel(weight) : weight;
        output = applyConvolution(maps, kernel, bias, {spec_.padding, spec_.stride, spec_.dilation},
                                  spec_.relu && !spec_.batchNorm);
        if (!spec_.batchNorm) return output;
    }
    if (spec_.batchNorm) {
        // Use the running statistics if the layer is frozen, or if one value per channel leaves no variance to compute.
        const bool useBatchStatistics = is_training() && scale_.requires_grad() && output.numel() > output.size(1);
        output = torch::batch_norm(output, scale_, shift_, mean_, variance_, useBatchStatistics, batchNormMomentum,
                                   normEpsilon, true);
    }
    return spec_.relu ? output.relu_() : output;
}

void Conv::freeze(const Runtime& runtime) {
    const torch::NoGradGuard noGradients;
    Tensor kernel = weight.detach();
    Tensor foldedBias = bias.detach();
    if (spec_.batchNorm) {
        const Tensor factor = scale_ * (variance_ + normEpsilon).rsqrt();
        kernel.mul_(spec_.transposed ? factor.view({1, -1, 1, 1}) : factor.view({-1, 1, 1, 1}));
        foldedBias = (foldedBias - mean_) * factor + shift_;
    }
    const auto activation = spec_.relu ? FusedLinear::Activation::relu : FusedLinear::Activation::none;
    const std::int64_t kernelSize = spec_.kernelSize;
    if (spec_.transposed && spec_.padding == 0) {
        // The input is always 1×1, for which a padded convolution would multiply mostly zeros.
        const FusedLinear linear(kernel.flatten(1).t(), foldedBias.repeat_interleave(kernelSize * kernelSize),
                                 activation, runtime);
        frozenForward_ = [linear, kernelSize](const Tensor& maps) {
            return linear(maps.flatten(1))
                .view({maps.size(0), -1, kernelSize, kernelSize})
                .contiguous(torch::MemoryFormat::ChannelsLast);
        };
    } else if (isFullyConnected(spec_)) {
        frozenForward_ = [linear = FusedLinear(kernel.flatten(1), foldedBias, activation, runtime),
                          kernelSize](const Tensor& maps) {
            const Tensor patches = toChannelsLast(maps).unfold(1, kernelSize, 1).unfold(2, kernelSize, 1);
            return toChannelsFirst(
                linear(patches.flatten(3).flatten(0, 2).contiguous()).unflatten(0, patches.sizes().slice(0, 3)));
        };
    } else {
        frozenForward_ = FusedConv(spec_.transposed ? toConvolutionKernel(kernel) : kernel, foldedBias,
                                   {spec_.padding, spec_.stride, spec_.dilation}, spec_.relu, runtime);
    }
    weight.set_data(torch::empty(0, weight.options()));
}

Dense::Dense(int inFeatures, int outFeatures, double gain)
    : weight_(register_parameter("weight", torch::randn({outFeatures, inFeatures}) * gain / std::sqrt(inFeatures))),
      bias_(register_parameter("bias", torch::zeros(outFeatures))) {}

Tensor Dense::forward(const Tensor& rows) const { return applyLinear(rows, weight_, bias_); }

ResidualBlock::ResidualBlock(int width, int dilation)
    : spatial_(addConv("spatial", {.inChannels = width, .outChannels = width, .dilation = dilation})),
      pointwise_(
          addConv("mix", {.inChannels = width, .outChannels = width, .kernelSize = 1, .relu = false, .gain = 0.3})) {}

Tensor ResidualBlock::forward(const Tensor& maps) const {
    return maps + pointwise_->forward(spatial_->forward(normalizeChannels(maps)));
}

Tensor normalizeChannels(const Tensor& maps) { return toChannelsFirst(normalizeRows(toChannelsLast(maps))); }

}  // namespace dn
