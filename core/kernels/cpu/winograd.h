#pragma once

#include <array>

#include "core/kernels/cpu/buffer.h"
#include "core/kernels/cpu/operands.h"

namespace dn::cpu {

/// A 3×3 convolution with stride 1 and same padding, by Winograd's F(4×4, 3×3): a quarter of the multiplications, but
/// four times the weight memory. Input and output must each have at least getVectorLaneCount() channels.
class WinogradConvolution {
public:
    /// One [inChannels, outChannels] matrix per kernel position, in row-major order.
    using Taps = std::array<Matrix, 9>;

    static bool isSupported(Index inChannels, Index outChannels) {
        return std::min(inChannels, outChannels) >= getVectorLaneCount();
    }

    WinogradConvolution(const Taps& taps, int dilation);

    /// `bias` may be null.
    void apply(const float* maps, const MapShape& shape, const float* bias, bool relu, float* out) const;

    /// Writes the [9, inChannels, outChannels] gradient of the taps, given the input `maps` and `outputGradient`.
    static void computeTapGradients(const float* maps, const MapShape& shape, const float* outputGradient,
                                    Index outChannels, int dilation, float* tapGradients);

private:
    Index outChannels_;
    int dilation_;
    Index elementStride_;
    Buffer<float> weights_;
};

}  // namespace dn::cpu
