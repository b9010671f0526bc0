#include "core/kernels/cpu/winograd.h"

#include <vector>

#include "core/kernels/cpu/gemm.h"
#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

constexpr Index tapCount = 9;

/// Returns G ⊗ G, which maps the 9 taps to the 36 tile elements. Elements are in column-major order.
Matrix getWeightTransform() {
    static constexpr auto table = [] {
        constexpr std::array<std::array<double, 3>, 6> g{{{1, 0, 0},
                                                          {1 / -1.5, innerPoint / -1.5, 0.5 / -1.5},
                                                          {1 / -1.5, -innerPoint / -1.5, 0.5 / -1.5},
                                                          {1 / 6.0, outerPoint / 6.0, 2 / 6.0},
                                                          {1 / 6.0, -outerPoint / 6.0, 2 / 6.0},
                                                          {0, 0, 1}}};
        std::array<float, tileElementCount * tapCount> values{};
        for (Index element = 0; element < tileElementCount; ++element) {
            for (Index tap = 0; tap < tapCount; ++tap)
                values[element * tapCount + tap] =
                    static_cast<float>(g[element % 6][tap / 3] * g[element / 6][tap % 3]);
        }
        return values;
    }();
    return {table.data(), tileElementCount, tapCount, tapCount};
}

/// Rounds up to an odd number of cache lines, so that the 36 element matrices do not map to the same cache set.
Index padToOddCacheLines(Index floatCount) { return (ceilDiv(floatCount, cacheLineFloats) | 1) * cacheLineFloats; }

/// With dilation, the pixels of each residue class modulo `dilation` are tiled as a separate image.
std::vector<TileOrigin> listTileOrigins(const MapShape& shape, Index dilation) {
    const auto listOffsets = [dilation](Index length) {
        std::vector<Index> offsets;
        for (Index first = 0; first < length; first += 4 * dilation) {
            for (Index start = first; start < std::min(length, first + dilation); ++start) offsets.push_back(start);
        }
        return offsets;
    };
    const std::vector<Index> rows = listOffsets(shape.height);
    const std::vector<Index> columns = listOffsets(shape.width);
    std::vector<TileOrigin> tiles;
    tiles.reserve(shape.batchSize * rows.size() * columns.size());
    for (Index image = 0; image < shape.batchSize; ++image) {
        for (const Index y : rows) {
            for (const Index x : columns) tiles.push_back({image, y, x});
        }
    }
    return tiles;
}

/// Splits the tiles into blocks. One thread transforms, multiplies and inverse-transforms a block in its scratch
/// memory.
class TileBlocks {
public:
    TileBlocks(const MapShape& shape, Index outChannels, Index dilation)
        : shape_(shape), outChannels_(outChannels), dilation_(dilation), tiles_(listTileOrigins(shape, dilation)) {
        // Narrow layers keep a block in the per-core cache. Wide layers cannot, so they use larger blocks to reread the
        // weights less often.
        const Index weightCount = shape.channels * outChannels;
        const Index maxBlockSize = rowBlockSize * (weightCount > 128 * 256                           ? 4
                                                   : weightCount > 64 * 64 || weightCount <= 16 * 16 ? 2
                                                                                                     : 1);
        const Index blockCount = roundUp(ceilDiv(std::ssize(tiles_), maxBlockSize), getThreadCount());
        blockSize_ = std::min(maxBlockSize, roundUp(ceilDiv(std::ssize(tiles_), blockCount), 6));
    }

    Index count() const { return ceilDiv(std::ssize(tiles_), blockSize_); }
    Index scratchSize() const {
        return tileElementCount * (getElementStride(shape_.channels) + getElementStride(outChannels_));
    }

    TileBatch getInputBatch(Index block) const {
        const Index first = block * blockSize_;
        return {std::span(tiles_).subspan(first, std::min(blockSize_, std::ssize(tiles_) - first)), shape_, dilation_};
    }
    TileBatch getOutputBatch(Index block) const {
        return {getInputBatch(block).origins, {shape_.batchSize, shape_.height, shape_.width, outChannels_}, dilation_};
    }

    WinogradTiles getTransformedInputs(float* scratch) const { return makeTransformedView(scratch, shape_.channels); }
    WinogradTiles getTransformedOutputs(float* scratch) const {
        return makeTransformedView(scratch + tileElementCount * getElementStride(shape_.channels), outChannels_);
    }

private:
    static Index getTileStride(Index channels) { return roundUp(channels, getVectorLaneCount()); }
    Index getElementStride(Index channels) const { return padToOddCacheLines(blockSize_ * getTileStride(channels)); }
    WinogradTiles makeTransformedView(float* data, Index channels) const {
        return {data, getTileStride(channels), getElementStride(channels)};
    }

    MapShape shape_;
    Index outChannels_;
    Index dilation_;
    std::vector<TileOrigin> tiles_;
    Index blockSize_;
};

Matrix getElementMatrix(const WinogradTiles& transformed, Index element, const TileBatch& tiles) {
    return {transformed.data + element * transformed.elementStride, std::ssize(tiles.origins), tiles.shape.channels,
            transformed.tileStride};
}

}  // namespace

WinogradConvolution::WinogradConvolution(const Taps& taps, int dilation)
    : outChannels_(taps[0].columns),
      dilation_(dilation),
      elementStride_(padToOddCacheLines(computePackedSize(taps[0].rows, outChannels_))),
      weights_(tileElementCount * elementStride_) {
    // The transformed weights are linear in the taps, so the transform can be applied after packing.
    const Index size = computePackedSize(taps[0].rows, outChannels_);
    const Buffer<float> packed(tapCount * elementStride_);
    forEachChunk(tapCount, size, [&](Index first, Index count) {
        for (Index tap = first; tap < first + count; ++tap) packMatrix(taps[tap], packed.at(tap * elementStride_));
    });
    const Index lanes = getVectorLaneCount();
    forEachChunk(size / lanes, tapCount * lanes, [&](Index first, Index count) {
        getKernels().multiply(getWeightTransform(), {packed.at(first * lanes), count * lanes, elementStride_}, {},
                              weights_.at(first * lanes), elementStride_);
    });
}

void WinogradConvolution::apply(const float* maps, const MapShape& shape, const float* bias, bool relu,
                                float* out) const {
    const Kernels& kernels = getKernels();
    const TileBlocks blocks(shape, outChannels_, dilation_);
    forEachJob(blocks.count(), blocks.scratchSize(), [&](Index block, float* scratch) {
        const TileBatch tiles = blocks.getInputBatch(block);
        const WinogradTiles inputs = blocks.getTransformedInputs(scratch);
        const WinogradTiles outputs = blocks.getTransformedOutputs(scratch);
        kernels.transformInputs(maps, tiles, inputs);
        for (Index element = 0; element < tileElementCount; ++element) {
            kernels.multiply(getElementMatrix(inputs, element, tiles),
                             {weights_.at(element * elementStride_), outputs.tileStride}, {},
                             outputs.data + element * outputs.elementStride, outputs.tileStride);
        }
        kernels.transformOutputs(outputs, blocks.getOutputBatch(block), bias, relu, out);
    });
}

void WinogradConvolution::computeTapGradients(const float* maps, const MapShape& shape, const float* outputGradient,
                                              Index outChannels, int dilation, float* tapGradients) {
    const Kernels& kernels = getKernels();
    const TileBlocks blocks(shape, outChannels, dilation);
    const Index size = shape.channels * outChannels;
    const Index elementStride = padToOddCacheLines(size);
    const Buffer<float> elementGradients(tileElementCount * elementStride);
    parallelSum(blocks.count(), blocks.scratchSize(), tileElementCount * elementStride, elementGradients.at(0),
                [&](Index block, float* scratch, float* sums) {
                    const TileBatch tiles = blocks.getInputBatch(block);
                    const WinogradTiles inputs = blocks.getTransformedInputs(scratch);
                    const WinogradTiles outputs = blocks.getTransformedOutputs(scratch);
                    kernels.transformInputs(maps, tiles, inputs);
                    kernels.transformGradients(outputGradient, blocks.getOutputBatch(block), outputs);
                    for (Index element = 0; element < tileElementCount; ++element) {
                        float* sum = sums + element * elementStride;
                        kernels.multiply(
                            getElementMatrix(inputs, element, tiles).transposed(),
                            {outputs.data + element * outputs.elementStride, outChannels, outputs.tileStride},
                            {.addend = sum}, sum, outChannels);
                    }
                });
    multiplyMatrices(getWeightTransform().transposed(), GemmRhs{elementGradients.at(0), size, elementStride}, {},
                     tapGradients);
}

}  // namespace dn::cpu
