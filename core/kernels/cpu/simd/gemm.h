// GEMM microkernels, which process one column panel at a time.

namespace dn::cpu::HWY_NAMESPACE {

struct Panel {
    const float* data;
    Index rowStride;
    Index columns;
    const float* prefetchAddress;  ///< Start of the next panel, which is prefetched during the multiplication.
};

/// How the microkernel multiplies and accumulates the 32-bit elements of its operands.
struct FloatArithmetic {
    static HWY_INLINE Vector initialize(Vector bias) { return bias; }
    static HWY_INLINE Vector accumulate(Vector left, Vector right, Vector sum) { return hn::MulAdd(left, right, sum); }
    static HWY_INLINE Vector finalize(Vector sum, Vector /*bias*/, Index /*row*/, Index /*column*/) { return sum; }
    FloatArithmetic skipColumns(Index /*count*/) const { return *this; }
};

/// Keeps `Rows` × `Vectors` accumulators in registers.
template <int Rows, int Vectors, class Arithmetic>
HWY_NOINLINE void multiplyPanel(const Arithmetic arithmetic, const Matrix& left, const Panel& panel,
                                const Epilogue& epilogue, float* out, Index outStride) {
    const Index depth = left.columns;
    const Index leftStride = left.columnStride;
    const Index rightStride = panel.rowStride;
    const Index lastLanes = panel.columns - (Vectors - 1) * lanes;
    const auto getValidLanes = [lastLanes](int vector) { return vector + 1 < Vectors ? lanes : lastLanes; };
    const float* const addend = epilogue.addend;
    const bool applyRelu = epilogue.activation == Activation::relu;
    Vector bias[Vectors];
    for (int v = 0; v < Vectors; ++v)
        bias[v] = epilogue.bias != nullptr ? loadPartial(epilogue.bias + v * lanes, getValidLanes(v)) : broadcast(0);
    const float* prefetchAddress = panel.prefetchAddress;
    const Index prefetchStride = std::min<Index>(16, Vectors * lanes * Rows / left.rows + 1);

    for (Index first = 0; first < left.rows; first += Rows) {
        // Rows past the end repeat the last one, and are not stored.
        const Index count = std::min<Index>(Rows, left.rows - first);
        const float* rows[Rows];
        Vector sums[Rows][Vectors];
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
            rows[r] = left.data + (first + std::min<Index>(r, count - 1)) * left.rowStride;
            for (int v = 0; v < Vectors; ++v) sums[r][v] = Arithmetic::initialize(bias[v]);
        }
        const float* right = panel.data;
        for (Index k = depth, offset = 0; k > 0;
             --k, offset += leftStride, right += rightStride, prefetchAddress += prefetchStride) {
#ifdef __GNUC__
            __builtin_prefetch(prefetchAddress, 0, 2);
#endif
            Vector weights[Vectors];
            for (int v = 0; v < Vectors; ++v) weights[v] = load(right + v * lanes);
#pragma GCC unroll 8
            for (int r = 0; r < Rows; ++r) {
                const Vector value = broadcast(rows[r][offset]);
                for (int v = 0; v < Vectors; ++v) sums[r][v] = Arithmetic::accumulate(value, weights[v], sums[r][v]);
            }
        }
#pragma GCC unroll 8
        for (int r = 0; r < Rows; ++r) {
            if (r >= count) break;
#pragma GCC unroll 3
            for (int v = 0; v < Vectors; ++v) {
                const Index offset = (first + r) * outStride + v * lanes;
                Vector sum = arithmetic.finalize(sums[r][v], bias[v], first + r, v * lanes);
                if (addend != nullptr) sum += loadPartial(addend + offset, getValidLanes(v));
                storePartial(applyRelu ? relu(sum) : sum, getValidLanes(v), out + offset);
            }
        }
    }
}

void applyGelu(float* values, Index rows, Index columns, Index rowStride) {
    for (float* row = values; row < values + rows * rowStride; row += rowStride) {
        for (Index c = 0; c < columns; c += lanes)
            storePartial(gelu(loadPartial(row + c, columns - c)), columns - c, row + c);
    }
}

template <class Arithmetic>
void multiplyPanels(const Arithmetic& arithmetic, const Matrix& left, const GemmRhs& right, const Epilogue& epilogue,
                    float* out, Index outStride) {
    // Split a large inner dimension into chunks, so that the chunk of `left` that every panel reads stays in the cache.
    constexpr Index maxChunkDepth = 512;
    const Index depth = left.columns;
    const Index chunkCount = (depth + maxChunkDepth - 1) / maxChunkDepth;
    const Index chunkDepth = chunkCount == 1 ? depth : (depth + chunkCount - 1) / chunkCount;
    const bool isPacked = right.rowStride == 0;
    for (Index depthOffset = 0; depthOffset < depth; depthOffset += chunkDepth) {
        const Matrix leftChunk = left.sliceColumns(depthOffset, std::min(chunkDepth, depth - depthOffset));
        const bool isLast = depthOffset + chunkDepth >= depth;
        for (Index column = 0, width = 0; column < right.columns; column += width) {
            width = computePanelWidth(right.columns - column, lanes);
            const Index rowStride = isPacked ? width : right.rowStride;
            const float* data = right.data + column * (isPacked ? depth : 1) + depthOffset * rowStride;
            const Panel panel{data, rowStride, std::min(width, right.columns - column),
                              isPacked ? data + width * depth : data};
            const float* addend = depthOffset > 0 ? out : epilogue.addend;
            const Epilogue panelEpilogue{
                depthOffset == 0 && epilogue.bias != nullptr ? epilogue.bias + column : nullptr,
                addend != nullptr ? addend + column : nullptr, isLast ? epilogue.activation : Activation::none};
            const Arithmetic panelArithmetic = arithmetic.skipColumns(column);
            if (width == lanes)
                multiplyPanel<8, 1>(panelArithmetic, leftChunk, panel, panelEpilogue, out + column, outStride);
            if (width == 2 * lanes)
                multiplyPanel<6, 2>(panelArithmetic, leftChunk, panel, panelEpilogue, out + column, outStride);
            if (width == 3 * lanes)
                multiplyPanel<4, 3>(panelArithmetic, leftChunk, panel, panelEpilogue, out + column, outStride);
        }
    }
    if (epilogue.activation == Activation::gelu) applyGelu(out, left.rows, right.columns, outStride);
}

void multiplyFloats(const Matrix& left, const GemmRhs& right, const Epilogue& epilogue, float* out, Index outStride) {
    multiplyPanels(FloatArithmetic(), left, right, epilogue, out, outStride);
}

}  // namespace dn::cpu::HWY_NAMESPACE
