#include "core/kernels/cpu/attention.h"

#include <cmath>

#include "core/kernels/cpu/parallel.h"
#include "core/kernels/cpu/quantized_gemm.h"

namespace dn::cpu {
namespace {

/// The sizes and steps that all heads and windows share.
struct HeadAttention {
    Index headWidth;
    Index keyCount;
    Index outStride;

    Index packedKeysSize() const { return computePackedSize(headWidth, keyCount); }
    Index packedSize() const {
        return roundUp(packedKeysSize() + computePackedSize(keyCount, headWidth), cacheLineFloats);
    }

    /// An odd number of cache lines, so that the rows map to different cache sets.
    Index weightStride() const { return roundUp(keyCount, cacheLineFloats) | cacheLineFloats; }
    Index weightsSize() const { return rowBlockSize * weightStride(); }

    Matrix sliceHead(const Matrix& tokens, Index head) const {
        return tokens.sliceColumns(head * headWidth, headWidth);
    }

    /// Returns the right operands for the keys and the values.
    std::pair<GemmRhs, GemmRhs> pack(const AttentionInputs& inputs, Index head, Index window, float* packed) const {
        return {packMatrix(sliceHead(inputs.keys, head).sliceRows(window * keyCount, keyCount).transposed(), packed),
                packMatrix(sliceHead(inputs.values, head).sliceRows(window * keyCount, keyCount),
                           packed + packedKeysSize())};
    }

    /// Computes `count` rows of one head's output, at most `rowBlockSize`, from row `first`. `scratch` holds the
    /// attention weights, followed by the scratch memory of a quantized GEMM.
    template <class Rhs>
    void attend(const Matrix& queries, Index head, Index first, Index count, const std::pair<Rhs, Rhs>& keysAndValues,
                float* scratch, float* out) const {
        const auto& [keys, values] = keysAndValues;
        float* weights = scratch;
        const auto multiply = [&](const Matrix& left, const Rhs& right, float* product, Index stride) {
            if constexpr (std::is_same_v<Rhs, QuantizedMatrix>) {
                right.multiplyRows(left, {}, scratch + weightsSize(), product, stride);
            } else {
                getKernels().multiply(left, right, {}, product, stride);
            }
        };
        multiply(sliceHead(queries, head).sliceRows(first, count), keys, weights, weightStride());
        getKernels().softmax(weights, count, keyCount, weightStride(), 1 / std::sqrt(static_cast<float>(headWidth)),
                             weights);
        multiply({weights, count, keyCount, weightStride()}, values, out + first * outStride + head * headWidth,
                 outStride);
    }
};

/// `heads` holds the right operands for each head's keys and values.
void attendGlobally(const Matrix& queries, const HeadAttention& attention, const auto& heads, Index gemmScratchSize,
                    float* out) {
    const Index queryCount = queries.rows;
    const Index headCount = std::ssize(heads);
    // Each thread's shard of the jobs is a range of tokens, as in the adjacent layers, for cache locality.
    const Index blocksPerThread = ceilDiv(ceilDiv(queryCount, rowBlockSize), getThreadCount());
    forEachJob(getThreadCount() * headCount * blocksPerThread, attention.weightsSize() + gemmScratchSize,
               [&](Index job, float* scratch) {
                   const Index head = job / blocksPerThread % headCount;
                   const Index first =
                       (job / blocksPerThread / headCount * blocksPerThread + job % blocksPerThread) * rowBlockSize;
                   if (first >= queryCount) return;
                   attention.attend(queries, head, first, std::min(rowBlockSize, queryCount - first), heads[head],
                                    scratch, out);
               });
}

void attendGloballyInFp32(const AttentionInputs& inputs, const HeadAttention& attention, Index headCount, float* out) {
    const Buffer<float> packed(headCount * attention.packedSize());
    std::vector<std::pair<GemmRhs, GemmRhs>> heads(headCount);
    forEachJob(headCount, 0, [&](Index head, float* /*scratch*/) {
        heads[head] = attention.pack(inputs, head, 0, packed.at(head * attention.packedSize()));
    });
    attendGlobally(inputs.queries, attention, heads, 0, out);
}

void attendGloballyInInt16(const AttentionInputs& inputs, const HeadAttention& attention, Index headCount, float* out) {
    std::vector<std::pair<QuantizedMatrix, QuantizedMatrix>> heads;
    heads.reserve(headCount);
    for (Index head = 0; head < headCount; ++head)
        heads.emplace_back(attention.sliceHead(inputs.keys, head).transposed(),
                           attention.sliceHead(inputs.values, head));
    attendGlobally(inputs.queries, attention, heads,
                   QuantizedMatrix::computeScratchSize(rowBlockSize, std::max(attention.keyCount, attention.headWidth)),
                   out);
}

}  // namespace

void computeAttention(const AttentionInputs& inputs, Index headCount, Index windowCount, float* out,
                      GemmFormat format) {
    const Index width = inputs.queries.columns;
    const HeadAttention attention{width / headCount, inputs.keys.rows / windowCount, width};
    if (windowCount == 1 && format == GemmFormat::int16)
        return attendGloballyInInt16(inputs, attention, headCount, out);
    if (windowCount == 1) return attendGloballyInFp32(inputs, attention, headCount, out);

    const Index queryCount = inputs.queries.rows / windowCount;
    forEachJob(windowCount * headCount, attention.packedSize() + attention.weightsSize(),
               [&](Index job, float* scratch) {
                   const Index window = job / headCount;
                   const Index head = job % headCount;
                   const auto keysAndValues = attention.pack(inputs, head, window, scratch);
                   for (Index first = 0; first < queryCount; first += rowBlockSize) {
                       attention.attend(inputs.queries, head, window * queryCount + first,
                                        std::min(rowBlockSize, queryCount - first), keysAndValues,
                                        scratch + attention.packedSize(), out);
                   }
               });
}

}  // namespace dn::cpu
