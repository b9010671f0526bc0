#include "core/nn/backbones/tuned_encoder.h"

#include <torch/utils.h>

#include "core/platform/hub/download.h"

namespace dn {

TunedEncoder::TunedEncoder(const TunedEncoderSpec& spec, const Runtime& runtime)
    : pretrained_(Dinov2::getNamedInstance(spec.name, runtime, {})),
      firstTunedIndex_(Dinov2::blockCount - spec.tunedBlockCount) {
    const Weights weights = readWeights(fetchHubFile(getPretrainedFile(spec.name), {}));
    for (int index = firstTunedIndex_; index < Dinov2::blockCount; ++index) {
        const std::string prefix = Dinov2Block::getTensorPrefix(index);
        const auto block = register_module("block" + std::to_string(index), std::make_shared<torch::nn::Module>());
        for (const auto& [name, tensor] : weights.tensors) {
            if (!name.starts_with(prefix)) continue;
            std::string parameterName = name.substr(prefix.size());
            std::ranges::replace(parameterName, '.', '_');  // LibTorch reserves dots for submodules.
            tunedTensors_[name] = block->register_parameter(parameterName, tensor.to(torch::kFloat, false, true));
        }
    }
}

std::vector<Dinov2Block> TunedEncoder::createTunedBlocks(const std::optional<Runtime>& inferenceRuntime) const {
    const auto getTensor = [this](const std::string& name, torch::IntArrayRef /*shape*/) {
        return tunedTensors_.at(name);
    };
    std::vector<Dinov2Block> blocks;
    for (int index = firstTunedIndex_; index < Dinov2::blockCount; ++index)
        blocks.emplace_back(index, pretrained_->lastLayerChannelCount(), getTensor, inferenceRuntime);
    return blocks;
}

Tensor TunedEncoder::forward(const Tensor& input) const {
    if (frozenBlocks_) return pretrained_->encodeBatch(input, *frozenBlocks_, {});
    return pretrained_->encodeBatch(input, createTunedBlocks(std::nullopt), {});
}

void TunedEncoder::freeze(const Runtime& runtime) {
    const torch::NoGradGuard noGradients;
    frozenBlocks_ = createTunedBlocks(runtime);
    for (const Tensor& parameter : parameters()) parameter.set_data(torch::empty(0, parameter.options()));
}

}  // namespace dn
