#include "core/nn/backbones/dinov2_block.h"

#include <format>

namespace dn {

Dinov2Block::Linear::Linear(const Tensor& weight, const Tensor& bias, bool hasGelu,
                            const std::optional<Runtime>& inferenceRuntime)
    : hasGelu_(hasGelu) {
    if (inferenceRuntime) {
        packed_.emplace(weight, bias, hasGelu ? FusedLinear::Activation::gelu : FusedLinear::Activation::none,
                        *inferenceRuntime);
    } else {
        weight_ = weight;
        bias_ = bias;
    }
}

Tensor Dinov2Block::Linear::operator()(const Tensor& rows) const {
    if (packed_) return (*packed_)(rows);
    const Tensor output = applyLinear(rows, weight_, bias_);
    return hasGelu_ ? torch::gelu(output) : output;
}

void Dinov2Block::Linear::accumulate(Tensor& sum, const Tensor& rows) const {
    if (packed_) {
        packed_->accumulate(sum, rows);
    } else {
        sum = sum + (*this)(rows);
    }
}

std::string Dinov2Block::getTensorPrefix(int index) { return std::format("encoder.layer.{}.", index); }

Dinov2Block::Dinov2Block(int index, int width, const TensorGetter& getTensor,
                         const std::optional<Runtime>& inferenceRuntime) {
    const c10::impl::ExcludeDispatchKeyGuard foldInFp32(c10::autocast_dispatch_keyset);
    const auto getBlockTensor = [&](const std::string& name, torch::IntArrayRef shape) {
        return getTensor(getTensorPrefix(index) + name, shape);
    };
    const auto getQueryKeyValue = [&](const char* tensorName, torch::IntArrayRef shape) {
        const auto getProjection = [&](const char* projection) {
            return getBlockTensor(std::format("attention.attention.{}.{}", projection, tensorName), shape);
        };
        return torch::cat({getProjection("query"), getProjection("key"), getProjection("value")});
    };
    const auto foldLayerNorm = [&](const std::string& norm, const Tensor& weight, const Tensor& bias, bool hasGelu) {
        return Linear(weight * getBlockTensor(norm + ".weight", {width}),
                      bias.addmv(weight, getBlockTensor(norm + ".bias", {width})), hasGelu, inferenceRuntime);
    };
    const auto foldLayerScale = [&](const std::string& name, int inFeatures, const std::string& scaleName) {
        const Tensor scale = getBlockTensor(scaleName + ".lambda1", {width});
        return Linear(getBlockTensor(name + ".weight", {width, inFeatures}) * scale.unsqueeze(1),
                      getBlockTensor(name + ".bias", {width}) * scale, false, inferenceRuntime);
    };
    const int mlpWidth = 4 * width;
    queryKeyValue_ =
        foldLayerNorm("norm1", getQueryKeyValue("weight", {width, width}), getQueryKeyValue("bias", {width}), false);
    attentionOutput_ = foldLayerScale("attention.output.dense", width, "layer_scale1");
    mlpUp_ = foldLayerNorm("norm2", getBlockTensor("mlp.fc1.weight", {mlpWidth, width}),
                           getBlockTensor("mlp.fc1.bias", {mlpWidth}), true);
    mlpDown_ = foldLayerScale("mlp.fc2", mlpWidth, "layer_scale2");
}

void Dinov2Block::apply(Tensor& tokens, std::int64_t imageCount) const {
    constexpr int headWidth = 64;
    const auto headCount = static_cast<int>(tokens.size(1) / headWidth);
    const auto parts = queryKeyValue_(normalizeRows(tokens, dinov2NormEpsilon)).chunk(3, 1);
    attentionOutput_.accumulate(tokens, computeAttention(parts[0], parts[1], parts[2], headCount, imageCount));
    mlpDown_.accumulate(tokens, mlpUp_(normalizeRows(tokens, dinov2NormEpsilon)));
}

}  // namespace dn
