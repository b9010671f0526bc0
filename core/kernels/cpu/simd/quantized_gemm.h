// Quantization to int16, and the GEMM microkernel's arithmetic on pairs of int16 values.

namespace dn::cpu::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2

constexpr hn::ScalableTag<std::int16_t> int16Tag;
constexpr hn::ScalableTag<std::int32_t> int32Tag;

/// Scales each row to a Euclidean norm of 32767. So each value fits in int16 and, by the Cauchy-Schwarz inequality, the
/// dot product of two rows of any length fits in int32.
void quantizeRows(const Matrix& rows, float* pairs, float* scales) {
    constexpr float minNorm = 1e-18F;
    const Index columns = rows.columns;
    for (Index index = 0; index < rows.rows; ++index) {
        const float* row = rows.data + index * rows.rowStride;
        Vector lowSum = broadcast(0);
        Vector highSum = broadcast(0);
        for (Index c = 0; c < columns; c += 2 * lanes) {
            const Vector low = loadPartial(row + c, columns - c);
            const Vector high = loadPartial(row + c + lanes, columns - c - lanes);
            lowSum = hn::MulAdd(low, low, lowSum);
            highSum = hn::MulAdd(high, high, highSum);
        }
        scales[index] =
            std::max(std::sqrt(sumLanes(lowSum + highSum)), minNorm) / std::numeric_limits<std::int16_t>::max();
        const Vector factor = broadcast(1 / scales[index]);
        // Unlike Highway's conversion, the instruction has no overflow check, which the scaling makes unnecessary.
        const auto roundVector = [&](Index c) {
            return hn::Vec256<std::int32_t>{_mm256_cvtps_epi32((loadPartial(row + c, columns - c) * factor).raw)};
        };
        // Both operands of a product are reordered in the same way, so the order is irrelevant.
        for (Index c = 0; c < columns; c += 2 * lanes, pairs += lanes)
            store(hn::BitCast(floatTag, hn::ReorderDemote2To(int16Tag, roundVector(c), roundVector(c + lanes))), pairs);
    }
}

/// The vectors hold int16 pairs and int32 sums, whatever their type.
struct Int16Arithmetic {
    GemmScales scales;

    static HWY_INLINE Vector initialize(Vector /*bias*/) { return broadcast(0); }
    static HWY_INLINE Vector accumulate(Vector left, Vector right, Vector sum) {
        // The microkernel needs all 16 registers. Given intrinsics, GCC reorders them and spills accumulators.
        Vector products;
        asm volatile("vpmaddwd %2, %3, %1\n\tvpaddd %1, %0, %0"
                     : "+x"(sum.raw), "=x"(products.raw)
                     : "x"(left.raw), "x"(right.raw));
        return sum;
    }
    HWY_INLINE Vector finalize(Vector sum, Vector bias, Index row, Index column) const {
        return hn::MulAdd(hn::ConvertTo(floatTag, hn::BitCast(int32Tag, sum)),
                          broadcast(scales.rows[row]) * load(scales.columns + column), bias);
    }
    Int16Arithmetic skipColumns(Index count) const { return {{scales.rows, scales.columns + count}}; }
};

void multiplyQuantized(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out, Index outStride,
                       const GemmScales& scales) {
    multiplyPanels(Int16Arithmetic{scales}, left, right, epilogue, out, outStride);
}

#else

constexpr std::nullptr_t quantizeRows = nullptr;
constexpr std::nullptr_t multiplyQuantized = nullptr;

#endif

}  // namespace dn::cpu::HWY_NAMESPACE
