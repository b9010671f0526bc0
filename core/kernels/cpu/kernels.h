#pragma once

#include <span>

#include "core/kernels/cpu/operands.h"

// Inner loops that are compiled once per instruction set. Each runs on the calling thread.
namespace dn::cpu {

/// The right operand of a GEMM. It is read in full SIMD vectors, so each row must be readable up to the next multiple
/// of the lane count.
struct GemmRhs {
    const float* data = nullptr;
    Index columns = 0;
    Index rowStride = 0;  ///< 0 if packed: consecutive column panels, each in row-major order.
};

/// Converts a product of quantized operands back to fp32: one factor for each row and each column of the result.
struct GemmScales {
    const float* rows = nullptr;
    const float* columns = nullptr;
};

/// Returns the padded width of the panel that starts `remaining` columns before the end. Panels are two vectors wide;
/// an odd last vector is merged into the last panel.
constexpr Index computePanelWidth(Index remaining, Index lanes) {
    const Index vectorCount = (remaining + lanes - 1) / lanes;
    return lanes * (vectorCount <= 3 ? vectorCount : 2);
}

/// A common multiple of the row counts of all GEMM microkernels.
inline constexpr Index rowBlockSize = 24;

/// The top-left pixel of a 4×4 Winograd output tile, whose pixels are `dilation` apart.
struct TileOrigin {
    Index image = 0;
    Index y = 0;
    Index x = 0;
};

struct TileBatch {
    std::span<const TileOrigin> origins;
    MapShape shape;
    Index dilation = 1;
};

/// F(4×4, 3×3) uses the interpolation points 0, ±1/√2, ±√2 and infinity, whose rounding error is several times smaller
/// than with ±1 and ±2.
inline constexpr float innerPoint = 0.70710678F;
inline constexpr float outerPoint = 1.41421356F;
inline constexpr Index tileElementCount = 36;

/// Tiles in the Winograd domain: one [tiles, channels] matrix for each of the 36 tile elements.
struct WinogradTiles {
    float* data = nullptr;
    Index tileStride = 0;
    Index elementStride = 0;
};

/// Linear interpolation between the values at offsets `low` and `high`; `weight` is the weight of `high`.
struct LinearTap {
    Index low = 0;
    Index high = 0;
    float weight = 0;
};

template <class Value>
struct PoolKernels {
    /// Each processes one pooled row of `width` windows and the two unpooled rows that it covers.
    void (*pool)(const Value* unpooled, Index width, Index channels, Value* pooled, std::uint8_t* switches);
    void (*unpool)(const Value* pooled, const std::uint8_t* switches, Index width, Index channels, Value* unpooled);
    void (*gather)(const Value* unpooled, const std::uint8_t* switches, Index width, Index channels, Value* pooled);
};

struct Kernels {
    int lanes;

    void (*multiply)(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out, Index outStride);

    /// Each 32-bit element of a quantized operand holds two int16 values. Both are null without AVX2. `quantize`
    /// requires a column stride of 1, and zero-pads each row to a multiple of 2 × `lanes` values.
    void (*quantize)(const Matrix& rows, float* pairs, float* scales);
    void (*multiplyQuantized)(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out,
                              Index outStride, const GemmScales& scales);

    /// The three transforms require channels >= `lanes`.
    void (*transformInputs)(const float* maps, const TileBatch& tiles, const WinogradTiles& destination);
    void (*transformOutputs)(const WinogradTiles& source, const TileBatch& tiles, const float* bias, bool relu,
                             float* maps);
    void (*transformGradients)(const float* maps, const TileBatch& tiles, const WinogradTiles& destination);

    /// Softmax of `scale` times each row. `out` may alias `rows`.
    void (*softmax)(const float* rows, Index count, Index columns, Index rowStride, float scale, float* out);
    void (*normalize)(const float* rows, Index count, Index columns, float epsilon, float* out);

    /// Writes `length` interpolated floats for each of `taps`.
    void (*interpolate)(const float* source, std::span<const LinearTap> taps, Index length, float* out);
    void (*add)(const float* addend, Index length, bool relu, float* sum);

    PoolKernels<float> fp32;
    PoolKernels<std::uint16_t> bf16;
};

const Kernels& getKernels();

}  // namespace dn::cpu
