#pragma once

#include "core/domain/raster.h"
#include "core/nn/backbones/backbone.h"

namespace dn {

/// Computes compact DINOv2 tokens for comparing parts of images with each other.
class TokenEncoder {
public:
    TokenEncoder(const Runtime& runtime, const Task& task);

    int channelCount() const { return backbone_->lastLayerChannelCount(); }

    /// Returns [rows, columns, channelCount] in fp16 on the CPU, for `window` resized by `zoom`.
    Tensor encode(const Image& image, const Box& window, double zoom, const Task& task) const;

private:
    /// Returns the weighted sum of the backbone's output layers, in fp32.
    Tensor encodeView(const Tensor& pixels, const Task& task) const;

    Runtime runtime_;
    std::shared_ptr<const Backbone> backbone_;
    Tensor positionBasis_;  ///< Orthonormal rows that span most of what a token says about its position.
};

}  // namespace dn
