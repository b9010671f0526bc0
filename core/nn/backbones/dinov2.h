#pragma once

#include <span>

#include "core/nn/backbones/backbone.h"
#include "core/nn/backbones/dinov2_block.h"
#include "core/nn/weights.h"

namespace dn {

/// Frozen DINOv2 ViT-S/14 or ViT-B/14 (Oquab et al., 2023), loaded from the Hugging Face weight file.
class Dinov2 : public Backbone {
public:
    static constexpr int patchSize = 14;
    static constexpr int blockCount = 12;
    /// The 1-based indices of the blocks whose outputs are returned: texture, parts and semantics.
    static constexpr std::array outputLayers{5, 9, blockCount};

    Dinov2(const Weights& weights, int width, const Runtime& runtime);

    /// Returns the token width of "dinov2-small" or "dinov2-base". Throws Error for any other `name`.
    static int getWidth(const std::string& name);

    /// Returns one instance per name and runtime, cached while any network uses it. Downloads missing weights.
    static std::shared_ptr<const Dinov2> getNamedInstance(const std::string& name, const Runtime& runtime,
                                                          const Task& task);

    /// getNamedInstance for dinov2-small.
    static std::shared_ptr<const Dinov2> getSharedInstance(const Runtime& runtime, const Task& task);

    int stride() const override { return patchSize; }
    int channelCount() const override { return width_ * static_cast<int>(outputLayers.size()); }
    int lastLayerChannelCount() const override { return width_; }

    /// Concatenates the outputLayers after the final norm.
    Tensor forward(const Tensor& input, const Task& task) const override { return encodeBatch(input, {}, task)[0]; }

    /// Like forward, for [N, 3, height, width], and with `lastBlocks` replacing as many of the last pretrained blocks.
    Tensor encodeBatch(const Tensor& input, std::span<const Dinov2Block> lastBlocks, const Task& task) const;

private:
    Tensor embed(const Tensor& input) const;

    int width_;
    FusedLinear patchEmbedding_;
    Tensor classToken_;
    Tensor positionEmbeddings_;
    std::vector<Dinov2Block> blocks_;
    Tensor finalScale_;
    Tensor finalShift_;
};

}  // namespace dn
