#pragma once

#include "core/nn/backbones/dinov2.h"

namespace dn {

/// A pretrained DINOv2 whose last blocks are trainable. Only those blocks are parameters, and so are stored in weight
/// files; the rest comes from the pinned hub file.
class TunedEncoder : public torch::nn::Module {
public:
    /// The name under which a network registers this module.
    static constexpr const char* moduleName = "encoder";

    /// Initializes the tuned blocks with their pretrained weights, which it downloads if they are missing.
    TunedEncoder(const TunedEncoderSpec& spec, const Runtime& runtime);

    /// Whether a network's parameter `name` belongs to this module, and so needs a much lower learning rate.
    static bool ownsParameter(const std::string& name) { return name.starts_with(std::string(moduleName) + '.'); }

    int channelCount() const { return pretrained_->channelCount(); }

    /// Maps normalized [N, 3, height, width] to [N, height / 14, width / 14, channelCount].
    Tensor forward(const Tensor& input) const;

    /// Prepacks the tuned blocks. The module is then inference-only, and its parameters are released.
    void freeze(const Runtime& runtime);

private:
    std::vector<Dinov2Block> createTunedBlocks(const std::optional<Runtime>& inferenceRuntime) const;

    std::shared_ptr<const Dinov2> pretrained_;
    int firstTunedIndex_;
    NamedTensors tunedTensors_;  ///< The parameters, by their names in the hub file.
    std::optional<std::vector<Dinov2Block>> frozenBlocks_;
};

}  // namespace dn
