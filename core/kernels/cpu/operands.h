#pragma once

#include <cstddef>
#include <cstdint>

/// fp32 CPU kernels for neural networks. Independent of LibTorch; parallelized with OpenMP.
namespace dn::cpu {

using Index = std::ptrdiff_t;

/// Number of floats per SIMD vector in the selected kernels: 8 with AVX2, 4 with NEON, and otherwise 1.
int getVectorLaneCount();

/// Whether the CPU supports AVX-512, which these kernels do not use.
bool hasAvx512();

/// A non-owning view of a float matrix with arbitrary strides.
struct Matrix {
    const float* data = nullptr;
    Index rows = 0;
    Index columns = 0;
    Index rowStride = 0;
    Index columnStride = 1;

    Matrix transposed() const { return {data, columns, rows, columnStride, rowStride}; }
    Matrix sliceRows(Index first, Index count) const {
        return {data + first * rowStride, count, columns, rowStride, columnStride};
    }
    Matrix sliceColumns(Index first, Index count) const { return transposed().sliceRows(first, count).transposed(); }
};

/// The number format in which a GEMM multiplies its fp32 operands. int16 requires AVX2; see quantized_gemm.h.
enum class GemmFormat : std::uint8_t { fp32, int16 };

enum class Activation : std::uint8_t { none, relu, gelu };

/// Operations applied to a GEMM result before it is stored, in field order.
struct Epilogue {
    const float* bias = nullptr;    ///< One value per column.
    const float* addend = nullptr;  ///< Same layout as the output; may alias it.
    Activation activation = Activation::none;
};

/// Shape of a contiguous NHWC tensor: [batchSize, height, width, channels].
struct MapShape {
    Index batchSize = 0;
    Index height = 0;
    Index width = 0;
    Index channels = 0;

    Index pixelCount() const { return batchSize * height * width; }
};

}  // namespace dn::cpu
