#pragma once

#include "core/nn/runtime.h"

namespace dn {

/// A frozen pretrained image encoder. Its weights are not part of a network's weight file. Thread-safe.
class Backbone {
public:
    virtual ~Backbone() = default;

    /// Input pixels per token, along each axis.
    virtual int stride() const = 0;

    /// Channels of a token, which concatenates the outputs of one or more layers, deepest last.
    virtual int channelCount() const = 0;

    /// Channels that the deepest layer contributes to a token.
    virtual int lastLayerChannelCount() const = 0;

    /// Maps normalized [1, 3, height, width] to [height / stride, width / stride, channelCount].
    virtual Tensor forward(const Tensor& input, const Task& task) const = 0;
};

}  // namespace dn
