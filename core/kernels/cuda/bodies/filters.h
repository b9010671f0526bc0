#pragma once

#include "core/domain/raster.h"
#include "core/kernels/cuda/bodies/scalar_ops.h"
#include "core/kernels/lattice_simplex.h"

// The CRF's two Gaussian filters. Each pixel and vertex holds `channels` contiguous floats.
namespace dn::cuda {

/// Computes the lattice keys and barycentric weights of the simplex that encloses a pixel.
struct Embed {
    const Rgb* image;
    int width;
    crf::Feature scale;
    std::uint64_t* keys;
    std::array<float, crf::simplexVertexCount>* weights;

    DN_HOST_DEVICE void operator()(int pixel) const {
        crf::findEnclosingSimplex(crf::makeFeature(pixel % width, pixel / width, image[pixel], scale),
                                  keys + std::int64_t{pixel} * crf::simplexVertexCount, weights[pixel]);
    }
};

/// `vertices` and `weights` are both [pixelCount, corners].
struct Simplices {
    const std::int32_t* vertices;
    const float* weights;
    int pixelCount;
};

/// Accumulates pixels into their vertices. Each thread handles one channel of one corner for a run of pixels. Adjacent
/// pixels usually share vertices, so summing locally first reduces atomic contention.
struct Splat {
    static constexpr int runLength = 16;

    Simplices simplices;
    int channels;
    const float* pixels;
    float* vertices;

    DN_HOST_DEVICE void operator()(int index) const {
        const int channel = index % channels;
        const int corner = index / channels % crf::simplexVertexCount;
        const int first = index / channels / crf::simplexVertexCount * runLength;
        const int end = std::min(first + runLength, simplices.pixelCount);
        float sum = 0;
        for (int pixel = first; pixel < end; ++pixel) {
            const int cornerIndex = pixel * crf::simplexVertexCount + corner;
            sum += simplices.weights[cornerIndex] * pixels[pixel * channels + channel];
            if (pixel + 1 < end &&
                simplices.vertices[cornerIndex + crf::simplexVertexCount] == simplices.vertices[cornerIndex])
                continue;
            addAtomically(vertices + simplices.vertices[cornerIndex] * channels + channel, sum);
            sum = 0;
        }
    }
};

/// Blurs along one lattice axis. Each thread handles one channel of one vertex.
struct Blur {
    const std::int32_t* neighbors;  ///< [vertices, 2]; -1 for a missing one.
    int channels;
    const float* input;
    float* output;

    DN_HOST_DEVICE void operator()(int index) const {
        float sum = input[index];
        for (int side = 0; side < 2; ++side) {
            const int neighbor = neighbors[index / channels * 2 + side];
            if (neighbor >= 0) sum += 0.5F * input[neighbor * channels + index % channels];
        }
        output[index] = sum;
    }
};

/// Interpolates pixels from their vertices. Each thread handles one channel of one pixel.
struct Slice {
    Simplices simplices;
    int channels;
    const float* vertices;
    float* pixels;

    DN_HOST_DEVICE void operator()(int index) const {
        const int first = index / channels * crf::simplexVertexCount;
        float sum = 0;
        for (int cornerIndex = first; cornerIndex < first + crf::simplexVertexCount; ++cornerIndex)
            sum += simplices.weights[cornerIndex] *
                   vertices[simplices.vertices[cornerIndex] * channels + index % channels];
        pixels[index] = crf::latticeGain * sum;
    }
};

/// A zero-padded 1D Gaussian along rows or columns. Each thread handles one channel of one pixel.
struct Smooth {
    const float* taps;
    int radius;
    int length;  ///< Number of pixels along the axis.
    int stride;  ///< Offset in floats between adjacent pixels along the axis.
    const float* input;
    float* output;

    DN_HOST_DEVICE void operator()(int index) const {
        const int position = index / stride % length;
        float sum = 0;
        for (int offset = -std::min(radius, position); offset <= std::min(radius, length - 1 - position); ++offset)
            sum += taps[radius + offset] * input[index + offset * stride];
        output[index] = sum;
    }
};

}  // namespace dn::cuda
