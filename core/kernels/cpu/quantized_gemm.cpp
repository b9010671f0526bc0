#include "core/kernels/cpu/quantized_gemm.h"

#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

Index countPairs(Index depth) { return roundUp(ceilDiv(depth, 2), getVectorLaneCount()); }

PackedMatrix quantizeColumns(const Matrix& matrix, float* scales) {
    const Index depth = matrix.rows;
    const Index pairCount = countPairs(depth);
    const Buffer<float> pairs(matrix.columns * pairCount);
    forEachJob(matrix.columns, depth, [&](Index column, float* values) {
        for (Index row = 0; row < depth; ++row)
            values[row] = matrix.data[row * matrix.rowStride + column * matrix.columnStride];
        getKernels().quantize({values, 1, depth}, pairs.at(column * pairCount), scales + column);
    });
    return PackedMatrix(Matrix{pairs.at(0), matrix.columns, pairCount, pairCount}.transposed());
}

}  // namespace

QuantizedMatrix::QuantizedMatrix(const Matrix& matrix)
    : scales_(roundUp(matrix.columns, getVectorLaneCount())), pairs_(quantizeColumns(matrix, scales_.data())) {}

Index QuantizedMatrix::computeScratchSize(Index rows, Index depth) { return rows * (countPairs(depth) + 1); }

void QuantizedMatrix::multiplyRows(const Matrix& left, const Epilogue& epilogue, float* scratch, float* out,
                                   Index outStride) const {
    const Index pairCount = countPairs(left.columns);
    float* rowScales = scratch + left.rows * pairCount;
    getKernels().quantize(left, scratch, rowScales);
    getKernels().multiplyQuantized({scratch, left.rows, pairCount, pairCount}, pairs_.rhs(), epilogue, out, outStride,
                                   {rowScales, scales_.data()});
}

void multiplyMatrices(const Matrix& left, const QuantizedMatrix& right, const Epilogue& epilogue, float* out) {
    // A job covers all columns, so that each row is quantized once.
    constexpr Index rowsPerJob = 2 * rowBlockSize;
    forEachJob(ceilDiv(left.rows, rowsPerJob), QuantizedMatrix::computeScratchSize(rowsPerJob, left.columns),
               [&](Index job, float* scratch) {
                   const Index row = job * rowsPerJob;
                   const Index offset = row * right.columns();
                   right.multiplyRows(left.sliceRows(row, std::min(rowsPerJob, left.rows - row)),
                                      {epilogue.bias, epilogue.addend != nullptr ? epilogue.addend + offset : nullptr,
                                       epilogue.activation},
                                      scratch, out + offset, right.columns());
               });
}

}  // namespace dn::cpu
