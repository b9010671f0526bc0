#include "core/kernels/cpu/resize.h"

#include <vector>

#include "core/kernels/cpu/kernels.h"
#include "core/kernels/cpu/parallel.h"

namespace dn::cpu {
namespace {

/// Returns the taps that resize `sourceLength` samples to `length`, with offsets scaled by `stride` floats.
std::vector<LinearTap> computeLinearTaps(Index sourceLength, Index length, Index stride) {
    const float scale = static_cast<float>(sourceLength) / static_cast<float>(length);
    std::vector<LinearTap> taps(length);
    for (Index i = 0; i < length; ++i) {
        const float position = std::max(0.F, (static_cast<float>(i) + 0.5F) * scale - 0.5F);
        const Index low = std::min(static_cast<Index>(position), sourceLength - 1);
        taps[i] = {low * stride, std::min(low + 1, sourceLength - 1) * stride, position - static_cast<float>(low)};
    }
    return taps;
}

}  // namespace

void sumWithResized(std::span<const float* const> addends, const MapShape& shape, const float* coarse,
                    const MapShape& coarseShape, bool relu, float* out) {
    const Kernels& kernels = getKernels();
    const Index coarseRowSize = coarseShape.width * shape.channels;
    const Index rowSize = shape.width * shape.channels;
    const std::vector<LinearTap> rowTaps = computeLinearTaps(coarseShape.height, shape.height, coarseRowSize);
    const std::vector<LinearTap> columnTaps = computeLinearTaps(coarseShape.width, shape.width, shape.channels);
    const Index totalRows = shape.batchSize * shape.height;
    const Index rowsPerJob = ceilDiv(minChunkFloats, rowSize);
    forEachJob(ceilDiv(totalRows, rowsPerJob), coarseRowSize, [&](Index job, float* interpolatedRow) {
        for (Index row = job * rowsPerJob; row < std::min(totalRows, (job + 1) * rowsPerJob); ++row) {
            const float* image = coarse + row / shape.height * coarseShape.height * coarseRowSize;
            kernels.interpolate(image, {&rowTaps[row % shape.height], 1}, coarseRowSize, interpolatedRow);
            kernels.interpolate(interpolatedRow, columnTaps, shape.channels, out + row * rowSize);
            for (std::size_t i = 0; i < addends.size(); ++i)
                kernels.add(addends[i] + row * rowSize, rowSize, relu && i + 1 == addends.size(), out + row * rowSize);
        }
    });
}

}  // namespace dn::cpu
