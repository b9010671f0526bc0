#pragma once

#include <array>
#include <cmath>
#include <cstdint>

#include "core/domain/host_device.h"
#include "core/domain/raster.h"

// Locates a pixel in the permutohedral lattice. Shared by the CPU and CUDA implementations.
namespace dn::crf {

/// Number of vertices of a simplex in the 5D feature space of position and color.
inline constexpr int simplexVertexCount = 6;

/// The lattice simplex that encloses one pixel, with its barycentric weights.
struct Simplex {
    std::array<std::int32_t, simplexVertexCount> vertex;
    std::array<float, simplexVertexCount> weight;
};

inline constexpr int dimensions = simplexVertexCount - 1;

/// The gain of Krähenbühl and Koltun's filter, so that published CRF weights apply unchanged.
inline constexpr float latticeGain = 1 / (1 + 1.F / (1 << dimensions));

/// The key of a lattice point is the dot product of its coordinates with these factors, modulo 2^64. This hashes well,
/// does not limit the coordinate range, and makes a step along an axis one addition.
DN_HOST_DEVICE constexpr std::uint64_t getKeyFactor(int axis) {
    constexpr std::array<std::uint64_t, simplexVertexCount> factors{0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F,
                                                                    0x165667B19E3779F9, 0xD6E8FEB86659FD93,
                                                                    0xA0761D6478BD642F, 0x8EBC6AF09C88C6E3};
    return factors[axis];
}

DN_HOST_DEVICE constexpr std::uint64_t getAxisKeyStep(int axis) {
    constexpr std::uint64_t diagonal =
        getKeyFactor(0) + getKeyFactor(1) + getKeyFactor(2) + getKeyFactor(3) + getKeyFactor(4) + getKeyFactor(5);
    return diagonal - simplexVertexCount * getKeyFactor(axis);
}

using Feature = std::array<float, dimensions>;

inline Feature computeFeatureScale(double positionSigma, double colorSigma) {
    Feature scale{};
    for (int i = 0; i < dimensions; ++i) {
        scale[i] = std::sqrt(2.0 / 3 / ((i + 1) * (i + 2))) / (i < 2 ? positionSigma : colorSigma);
    }
    return scale;
}

DN_HOST_DEVICE inline Feature makeFeature(int x, int y, Rgb color, const Feature& scale) {
    return {x * scale[0], y * scale[1], color.r * scale[2], color.g * scale[3], color.b * scale[4]};
}

/// Finds the simplex that encloses a scaled `feature`, and writes its vertices' `keys` and barycentric `weights`.
DN_HOST_DEVICE inline void findEnclosingSimplex(const Feature& feature, std::uint64_t* keys,
                                                std::array<float, simplexVertexCount>& weights) {
    // Coordinates are divided by `simplexVertexCount`, so the remainder-0 points have integer coordinates.
    std::array<float, simplexVertexCount> elevated{};
    float suffixSum = 0;
    for (int i = dimensions; i > 0; --i) {
        elevated[i] = suffixSum - i * feature[i - 1];
        suffixSum += feature[i - 1];
    }
    elevated[0] = suffixSum;

    std::array<int, simplexVertexCount> nearest{};
    std::array<float, simplexVertexCount> residual{};
    int coordinateSum = 0;
    for (int i = 0; i < simplexVertexCount; ++i) {
        nearest[i] = static_cast<int>(std::lrint(elevated[i]));
        residual[i] = elevated[i] - nearest[i];
        coordinateSum += nearest[i];
    }
    std::array<int, simplexVertexCount> rank{};
    for (int i = 0; i < simplexVertexCount; ++i) {
        for (int j = i + 1; j < simplexVertexCount; ++j) {
            const int isSmaller = residual[i] < residual[j] ? 1 : 0;
            rank[i] += isSmaller;
            rank[j] += 1 - isSmaller;
        }
    }

    // After rounding, the coordinates may not sum to zero; correct those with the largest rounding error.
    std::array<float, simplexVertexCount> sortedResiduals{};
    std::array<std::uint64_t, simplexVertexCount> steps{};
    std::uint64_t key = 0;
    for (int i = 0; i < simplexVertexCount; ++i) {
        const int correction = static_cast<int>(rank[i] + coordinateSum < 0) -
                               static_cast<int>(rank[i] + coordinateSum >= simplexVertexCount);
        const int sortedIndex = rank[i] + coordinateSum + correction * simplexVertexCount;
        sortedResiduals[sortedIndex] = residual[i] - correction;
        steps[sortedIndex] = getAxisKeyStep(i);
        key += static_cast<std::uint64_t>(nearest[i] + correction) * (simplexVertexCount * getKeyFactor(i));
    }
    keys[0] = key;
    weights[0] = 1 + sortedResiduals[dimensions] - sortedResiduals[0];
    for (int k = 1; k < simplexVertexCount; ++k) {
        keys[k] = keys[k - 1] + steps[simplexVertexCount - k];
        weights[k] = sortedResiduals[dimensions - k] - sortedResiduals[simplexVertexCount - k];
    }
}

}  // namespace dn::crf
