#pragma once

#include "core/kernels/cpu/buffer.h"
#include "core/kernels/cpu/kernels.h"

namespace dn::cpu {

/// Returns the number of floats that packMatrix writes.
Index computePackedSize(Index rows, Index columns);

/// Copies `matrix` into the panel layout of a GEMM's right operand.
GemmRhs packMatrix(const Matrix& matrix, float* destination);

/// Returns a view of `matrix`, or packs it into `scratch` if a GEMM with `leftRows` rows requires or benefits from
/// packing.
GemmRhs makeGemmRhs(const Matrix& matrix, Index leftRows, float* scratch);

/// A packed copy of a matrix, for reuse as the right operand of many GEMMs.
class PackedMatrix {
public:
    explicit PackedMatrix(const Matrix& matrix);

    const GemmRhs& rhs() const { return rhs_; }

private:
    Buffer<float> values_;
    GemmRhs rhs_;
};

/// Writes `left` × `right`, with `epilogue` applied, to the contiguous `out`. Neither operand may be empty.
void multiplyMatrices(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out);
void multiplyMatrices(const Matrix& left, const Matrix& right, const Epilogue& epilogue, float* out);

/// Multiplies `count` pairs of matrices; consecutive operands are `leftStride` and `rightStride` floats apart.
void multiplyBatched(Index count, const Matrix& left, Index leftStride, const Matrix& right, Index rightStride,
                     float* out);

}  // namespace dn::cpu
