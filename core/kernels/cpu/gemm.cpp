#include "core/kernels/cpu/gemm.h"

#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

/// A multiple of the panel width for every SIMD width.
constexpr Index blockColumns = 192;

/// Splits columns into blocks. The last block includes the remainder, so the panels match those of the whole matrix.
struct ColumnBlocks {
    Index columns;

    Index count() const { return std::max<Index>(1, columns / blockColumns); }
    Index width(Index block) const { return block + 1 < count() ? blockColumns : columns - block * blockColumns; }
};

/// Packing is worthwhile only if the panels are read many times.
bool canSkipPacking(const Matrix& right, Index leftRows) {
    return right.columnStride == 1 && right.rowStride != 0 && right.columns % getVectorLaneCount() == 0 &&
           (leftRows <= 4 * rowBlockSize || right.columns <= 64);
}

/// Split-K GEMM for a large inner dimension and a small result, as in weight gradients: each thread sums part of the
/// terms.
void multiplySplitK(const Matrix& left, const Matrix& right, float* out) {
    constexpr Index chunkDepth = 256;
    parallelSum(ceilDiv(left.columns, chunkDepth), computePackedSize(chunkDepth, right.columns),
                left.rows * right.columns, out, [&](Index job, float* scratch, float* sum) {
                    const Index count = std::min(chunkDepth, left.columns - job * chunkDepth);
                    getKernels().multiply(left.sliceColumns(job * chunkDepth, count),
                                          makeGemmRhs(right.sliceRows(job * chunkDepth, count), left.rows, scratch),
                                          {.addend = sum}, sum, right.columns);
                });
}

}  // namespace

Index computePackedSize(Index rows, Index columns) { return rows * roundUp(columns, getVectorLaneCount()); }

GemmRhs packMatrix(const Matrix& matrix, float* destination) {
    const GemmRhs rhs{destination, matrix.columns};
    const Index lanes = getVectorLaneCount();
    for (Index first = 0, width = 0; first < matrix.columns; first += width) {
        width = computePanelWidth(matrix.columns - first, lanes);
        const Index validColumns = std::min(width, matrix.columns - first);
        for (Index row = 0; row < matrix.rows; ++row, destination += width) {
            const float* source = matrix.data + row * matrix.rowStride + first * matrix.columnStride;
            for (Index column = 0; column < validColumns; ++column)
                destination[column] = source[column * matrix.columnStride];
            std::fill(destination + validColumns, destination + width, 0.F);
        }
    }
    return rhs;
}

GemmRhs makeGemmRhs(const Matrix& matrix, Index leftRows, float* scratch) {
    return canSkipPacking(matrix, leftRows) ? GemmRhs{matrix.data, matrix.columns, matrix.rowStride}
                                            : packMatrix(matrix, scratch);
}

PackedMatrix::PackedMatrix(const Matrix& matrix)
    : values_(computePackedSize(matrix.rows, matrix.columns)), rhs_{values_.at(0), matrix.columns} {
    const ColumnBlocks blocks{matrix.columns};
    forEachJob(blocks.count(), 0, [&](Index block, float* /*scratch*/) {
        const Index first = block * blockColumns;
        packMatrix(matrix.sliceColumns(first, blocks.width(block)), values_.at(first * matrix.rows));
    });
}

void multiplyMatrices(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out) {
    constexpr Index minWorkPerJob = 1 << 19;
    const Index depth = left.columns;
    const Index columns = right.columns;
    const ColumnBlocks blocks{columns};
    const Index rowsPerJob =
        std::max(4 * rowBlockSize, roundUp(minWorkPerJob / (depth * roundUp(columns, 16)), rowBlockSize));
    forEachJob(ceilDiv(left.rows, rowsPerJob) * blocks.count(), 0, [&](Index job, float* /*scratch*/) {
        const Index row = job / blocks.count() * rowsPerJob;
        const Index block = job % blocks.count();
        const Index column = block * blockColumns;
        const Index offset = row * columns + column;
        getKernels().multiply(
            left.sliceRows(row, std::min(rowsPerJob, left.rows - row)),
            {right.data + column * (right.rowStride == 0 ? depth : 1), blocks.width(block), right.rowStride},
            {epilogue.bias != nullptr ? epilogue.bias + column : nullptr,
             epilogue.addend != nullptr ? epilogue.addend + offset : nullptr, epilogue.activation},
            out + offset, columns);
    });
}

void multiplyMatrices(const Matrix& left, const Matrix& right, const Epilogue& epilogue, float* out) {
    const bool hasNoEpilogue =
        epilogue.bias == nullptr && epilogue.addend == nullptr && epilogue.activation == Activation::none;
    if (hasNoEpilogue && left.columns >= 1024 && left.rows * right.columns <= 1 << 15)
        return multiplySplitK(left, right, out);
    if (canSkipPacking(right, left.rows))
        return multiplyMatrices(left, makeGemmRhs(right, left.rows, nullptr), epilogue, out);
    multiplyMatrices(left, PackedMatrix(right).rhs(), epilogue, out);
}

void multiplyBatched(Index count, const Matrix& left, Index leftStride, const Matrix& right, Index rightStride,
                     float* out) {
    const auto offsetMatrix = [](Matrix matrix, Index offset) {
        matrix.data += offset;
        return matrix;
    };
    const Index size = left.rows * right.columns;
    if (count < getThreadCount()) {
        for (Index i = 0; i < count; ++i)
            multiplyMatrices(offsetMatrix(left, i * leftStride), offsetMatrix(right, i * rightStride), {},
                             out + i * size);
        return;
    }
    forEachJob(count, computePackedSize(right.rows, right.columns), [&](Index i, float* scratch) {
        const GemmRhs rhs = makeGemmRhs(offsetMatrix(right, i * rightStride), left.rows, scratch);
        for (Index row = 0; row < left.rows; row += 4 * rowBlockSize) {
            getKernels().multiply(
                offsetMatrix(left, i * leftStride).sliceRows(row, std::min(4 * rowBlockSize, left.rows - row)), rhs, {},
                out + i * size + row * right.columns, right.columns);
        }
    });
}

}  // namespace dn::cpu
