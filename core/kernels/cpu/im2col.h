#pragma once

#include <algorithm>

#include "core/kernels/cpu/kernels.h"

namespace dn::cpu {

/// Convolution with any square kernel by im2col: multiplies each output pixel's input patch by [kernelSize × kernelSize
/// × in, out] weights. Patches are gathered in small blocks that stay in the cache.
struct Im2colConvolution {
    MapShape shape;
    int kernelSize = 1;
    int padding = 0;
    int stride = 1;
    int dilation = 1;

    Index patchSize() const { return shape.channels * kernelSize * kernelSize; }
    bool isValid() const { return std::min(shape.height, shape.width) + 2 * padding > dilation * (kernelSize - 1); }
    MapShape getOutputShape(Index channels) const;

    void convolve(const float* maps, const GemmRhs& weights, const float* bias, bool relu, float* out) const;

    /// Computes the weight gradient from `outputGradient`, which has `outChannels` channels.
    void computeWeightGradients(const float* maps, const float* outputGradient, Index outChannels,
                                float* weightGradient) const;
    /// Computes the input gradient from `outputGradient` and the transposed weights.
    void computeInputGradients(const float* outputGradient, Index outChannels, const GemmRhs& transposedWeights,
                               float* inputGradient) const;
};

}  // namespace dn::cpu
