#include "core/nn/ops/fused.h"

#include <ATen/core/dispatch/Dispatcher.h>

#include <mutex>

#include "core/kernels/cpu/attention.h"
#include "core/kernels/cpu/quantized_gemm.h"
#include "core/nn/ops/cpu/convolution.h"
#include "core/nn/ops/cuda/kernel_selection.h"

namespace dn {
namespace {

bool supportsOneDnnFusion(const Runtime& runtime) {
    return runtime.device.is_cpu() && at::hasMKLDNN() && (runtime.dtype == torch::kFloat || cpuHasBf16());
}

/// LibTorch does not export its oneDNN symbols, so these operators are called by name through the dispatcher.
Tensor callOneDnn(const char* name, torch::jit::Stack arguments) {
    c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(arguments);
    return arguments.front().toTensor();
}

c10::IValue makeIntPair(std::int64_t value) { return std::vector<std::int64_t>{value, value}; }

c10::IValue makeEmptyScalarList() { return c10::List<std::optional<at::Scalar>>(); }

Tensor applyActivation(const Tensor& values, FusedLinear::Activation activation) {
    if (activation == FusedLinear::Activation::gelu) return torch::gelu(values);
    return activation == FusedLinear::Activation::relu ? values.relu_() : values;
}

}  // namespace

Runtime enableInt16Gemm(Runtime runtime) {
    runtime.usesInt16Gemm = cpu::isSupported(runtime) && cpu::shouldUseCustomGemm();
    return runtime;
}

FusedLinear::FusedLinear(const Tensor& weight, const Tensor& bias, Activation activation, const Runtime& runtime)
    : bias_(bias.to(runtime.device, runtime.dtype).contiguous()), activation_(activation), runtime_(runtime) {
    const Tensor values = weight.to(runtime.device, runtime.dtype);
    if (runtime.usesInt16Gemm) {
        quantizedWeight_ = std::make_shared<const cpu::QuantizedMatrix>(cpu::toMatrixView(values).transposed());
        return;
    }
    if (cpu::isSupported(runtime) && cpu::shouldUseCustomGemm()) {
        packedWeight_ = std::make_shared<const cpu::PackedMatrix>(cpu::toMatrixView(values).transposed());
        return;
    }
    weight_ = values.contiguous();
    if (supportsOneDnnFusion(runtime)) weight_ = callOneDnn("mkldnn::_reorder_linear_weight", {weight_, 1024});
}

void FusedLinear::accumulate(Tensor& sum, const Tensor& rows) const {
    if (weight_.defined()) {
        sum += (*this)(rows);
        return;
    }
    multiplyPacked(rows, sum, sum);
}

void FusedLinear::multiplyPacked(const Tensor& rows, const Tensor& addend, Tensor& output) const {
    static constexpr std::array activations{cpu::Activation::none, cpu::Activation::relu, cpu::Activation::gelu};
    const cpu::Epilogue epilogue{cpu::getFloatData(bias_), cpu::getFloatData(addend),
                                 activations.at(std::to_underlying(activation_))};
    const Tensor input = rows.to(runtime_.dtype);
    if (quantizedWeight_) {
        cpu::multiplyMatrices(cpu::toMatrixView(input.contiguous()), *quantizedWeight_, epilogue,
                              output.data_ptr<float>());
    } else {
        cpu::multiplyMatrices(cpu::toMatrixView(input), packedWeight_->rhs(), epilogue, output.data_ptr<float>());
    }
}

Tensor FusedLinear::multiplyPacked(const Tensor& rows, const Tensor& addend) const {
    Tensor output = cpu::allocateTensor({rows.size(0), bias_.size(0)});
    multiplyPacked(rows, addend, output);
    return output;
}

Tensor FusedLinear::multiplyWithLibTorch(const Tensor& rows, Activation activation) const {
    const Tensor input = rows.to(runtime_.dtype);
    if (!supportsOneDnnFusion(runtime_)) return applyActivation(torch::linear(input, weight_, bias_), activation);
    static constexpr std::array names{"none", "relu", "gelu"};
    return callOneDnn("mkldnn::_linear_pointwise",
                      {input, weight_, bias_, names.at(std::to_underlying(activation)), makeEmptyScalarList(),
                       activation == Activation::gelu ? "none" : ""});
}

Tensor FusedLinear::operator()(const Tensor& rows) const {
    return weight_.defined() ? multiplyWithLibTorch(rows, activation_) : multiplyPacked(rows, {});
}

Tensor FusedLinear::operator()(const Tensor& rows, const Tensor& addend) const {
    const Tensor addendRows = addend.view({rows.size(0), bias_.size(0)});
    if (!weight_.defined()) return multiplyPacked(rows, addendRows);
    return applyActivation(multiplyWithLibTorch(rows, Activation::none).add_(addendRows), activation_);
}

/// oneDNN's weight layout depends on the input size, and it would repack on every call if the weights were packed for
/// another size.
struct FusedConv::OneDnnWeight {
    explicit OneDnnWeight(Tensor unpacked) : values(std::move(unpacked)) {}

    Tensor values;
    std::once_flag packOnce;
};

FusedConv::FusedConv(const Tensor& weight, const Tensor& bias, ConvGeometry geometry, bool relu, const Runtime& runtime)
    : bias_(bias.to(runtime.device, runtime.dtype).contiguous()), geometry_(geometry), relu_(relu), runtime_(runtime) {
    if (cpu::isSupported(runtime) && cpu::shouldUseCustomConvolution(weight, geometry)) {
        packedWeight_ = std::make_shared<const cpu::Convolution>(weight.to(runtime.dtype), geometry);
        return;
    }
    weight_ = weight.to(runtime.device, runtime.dtype).contiguous(torch::MemoryFormat::ChannelsLast);
    if (supportsOneDnnFusion(runtime)) oneDnnWeight_ = std::make_shared<OneDnnWeight>(std::exchange(weight_, {}));
}

Tensor FusedConv::operator()(const Tensor& maps) const {
    const Tensor input = maps.to(runtime_.dtype).contiguous(torch::MemoryFormat::ChannelsLast);
    if (packedWeight_) return (*packedWeight_)(input, bias_, relu_);
    const auto [padding, stride, dilation] = geometry_;
    if (oneDnnWeight_) {
        std::call_once(oneDnnWeight_->packOnce, [&] {
            oneDnnWeight_->values =
                callOneDnn("mkldnn::_reorder_convolution_weight",
                           {oneDnnWeight_->values, makeIntPair(geometry_.padding), makeIntPair(geometry_.stride),
                            makeIntPair(geometry_.dilation), 1, input.sizes()});
        });
        return callOneDnn("mkldnn::_convolution_pointwise",
                          {input, oneDnnWeight_->values, bias_, makeIntPair(padding), makeIntPair(stride),
                           makeIntPair(dilation), 1, relu_ ? "relu" : "none", makeEmptyScalarList(), ""});
    }
    // cuDNN fuses only channel counts that tensor cores support (multiples of 8).
    if (relu_ && input.is_cuda() && cuda::areKernelsEnabled(input.device()) && weight_.size(0) % 8 == 0 &&
        weight_.size(1) % 8 == 0)
        return at::cudnn_convolution_relu(input, weight_, bias_, {stride, stride}, {padding, padding},
                                          {dilation, dilation}, 1);
    Tensor output = torch::conv2d(input, weight_, bias_, stride, padding, dilation);
    return relu_ ? output.relu_() : output;
}

Tensor computeAttention(const Tensor& queries, const Tensor& keys, const Tensor& values, int headCount,
                        std::int64_t windowCount, const Runtime& runtime) {
    if (cpu::isSupported(queries) && cpu::shouldUseCustomGemm() && !cpu::needsAutograd({queries, keys, values})) {
        Tensor output = cpu::allocateTensor(queries.sizes());
        cpu::computeAttention(
            {cpu::toMatrixView(queries), cpu::toMatrixView(keys), cpu::toMatrixView(values)}, headCount, windowCount,
            output.data_ptr<float>(),
            runtime.usesInt16Gemm && queries.stride(1) == 1 ? cpu::GemmFormat::int16 : cpu::GemmFormat::fp32);
        return output;
    }
    const auto splitHeads = [&](const Tensor& tokens) {
        return tokens.unflatten(1, {headCount, -1}).unflatten(0, {windowCount, -1}).transpose(1, 2);
    };
    return torch::scaled_dot_product_attention(splitHeads(queries), splitHeads(keys), splitHeads(values))
        .transpose(1, 2)
        .reshape(queries.sizes());
}

}  // namespace dn
