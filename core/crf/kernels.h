#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "core/kernels/lattice_simplex.h"

namespace dn::crf {

/// Chains of vertices that are adjacent along one lattice axis. Each chain is listed in order, with its last vertex
/// index negated. Vertex 0 represents a missing vertex and always holds zeros.
using Chains = std::span<const std::int32_t>;

/// Inner loops for the best instruction set that the CPU supports. Each pixel or vertex has `stride` floats.
struct Kernels {
    /// Adds each pixel's values to its vertices.
    void (*splat)(std::span<const Simplex> simplices, const float* pixels, float* vertices, int stride);
    /// Blurs along complete chains, in place.
    void (*blur)(Chains chains, float* vertices, int stride);
    /// Adds `weight` times the values interpolated from its vertices to each pixel.
    void (*slice)(std::span<const Simplex> simplices, const float* vertices, float weight, float* pixels, int stride);
    /// destination[i] = scale[i] × Σ taps[k] × source[i + k × tapStride], for i < `count`.
    void (*convolve)(const float* source, std::span<const float> taps, int tapStride, const float* scale,
                     float* destination, int count);
    /// Converts each pixel's messages, in place, to marginals ∝ prior × exp(messageMask × message).
    void (*computeMarginals)(float* messages, const float* priors, const float* messageMask, int pixelCount,
                             int stride);
};

/// Returns the smallest supported stride for `channels`: 1, 4, or a multiple of 8.
int computeChannelStride(int channels);

Kernels getKernels(int stride);

}  // namespace dn::crf
