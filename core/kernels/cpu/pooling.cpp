#include "core/kernels/cpu/pooling.h"

#include "core/kernels/cpu/kernels.h"
#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

const auto& getPoolKernels(const float* /*values*/) { return getKernels().fp32; }
const auto& getPoolKernels(const std::uint16_t* /*values*/) { return getKernels().bf16; }

/// Calls `work` with the offset of each pooled row; the offset in the unpooled tensor is four times that.
template <class Work>
void forEachPooledRow(const MapShape& shape, const Work& work) {
    const Index rowSize = shape.width * shape.channels;
    forEachChunk(shape.batchSize * shape.height, 4 * rowSize, [&](Index first, Index count) {
        for (Index row = first; row < first + count; ++row) work(row * rowSize);
    });
}

}  // namespace

template <class Value>
void maxPool(const Value* unpooled, const MapShape& shape, Value* pooled, std::uint8_t* switches) {
    forEachPooledRow(shape, [&](Index offset) {
        getPoolKernels(pooled).pool(unpooled + 4 * offset, shape.width, shape.channels, pooled + offset,
                                    switches + offset);
    });
}

template <class Value>
void maxUnpool(const Value* pooled, const std::uint8_t* switches, const MapShape& shape, Value* unpooled) {
    forEachPooledRow(shape, [&](Index offset) {
        getPoolKernels(pooled).unpool(pooled + offset, switches + offset, shape.width, shape.channels,
                                      unpooled + 4 * offset);
    });
}

template <class Value>
void gatherAtSwitches(const Value* unpooled, const std::uint8_t* switches, const MapShape& shape, Value* pooled) {
    forEachPooledRow(shape, [&](Index offset) {
        getPoolKernels(pooled).gather(unpooled + 4 * offset, switches + offset, shape.width, shape.channels,
                                      pooled + offset);
    });
}

template void maxPool(const float*, const MapShape&, float*, std::uint8_t*);
template void maxPool(const std::uint16_t*, const MapShape&, std::uint16_t*, std::uint8_t*);
template void maxUnpool(const float*, const std::uint8_t*, const MapShape&, float*);
template void maxUnpool(const std::uint16_t*, const std::uint8_t*, const MapShape&, std::uint16_t*);
template void gatherAtSwitches(const float*, const std::uint8_t*, const MapShape&, float*);
template void gatherAtSwitches(const std::uint16_t*, const std::uint8_t*, const MapShape&, std::uint16_t*);

}  // namespace dn::cpu
