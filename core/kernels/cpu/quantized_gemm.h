#pragma once

#include <vector>

#include "core/kernels/cpu/gemm.h"

// A GEMM in int16, with a scale for each row of the left operand and each column of the right one. With AVX2 it is
// about 1.5 times as fast as in fp32. The error of a result is about 1e-5 of the product of the norms of its row and
// column, so no calibration is needed.
namespace dn::cpu {

/// A quantized, packed copy of a matrix, for reuse as the right operand of many GEMMs. Requires AVX2.
class QuantizedMatrix {
public:
    explicit QuantizedMatrix(const Matrix& matrix);

    Index columns() const { return pairs_.rhs().columns; }

    /// Returns the number of floats of scratch memory that multiplyRows needs for `left` of this size.
    static Index computeScratchSize(Index rows, Index depth);

    /// Writes `left` × this matrix on the calling thread. The column stride of `left` must be 1.
    void multiplyRows(const Matrix& left, const Epilogue& epilogue, float* scratch, float* out, Index outStride) const;

private:
    std::vector<float> scales_;
    PackedMatrix pairs_;
};

/// Writes `left` × `right`, with `epilogue` applied, to the contiguous `out`. The column stride of `left` must be 1.
void multiplyMatrices(const Matrix& left, const QuantizedMatrix& right, const Epilogue& epilogue, float* out);

}  // namespace dn::cpu
