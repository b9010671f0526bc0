#include "core/crf/lattice.h"

#include <hwy/cache_control.h>
#include <omp.h>

#include <cmath>
#include <numeric>

#include "core/crf/vertex_table.h"
#include "core/domain/parallel.h"
#include "core/kernels/lattice_simplex.h"

namespace dn::crf {
namespace {

constexpr int maxBands = 8;
constexpr int minBandRows = 32;
constexpr int prefetchDistance = 16;

void embedRows(const Image& image, int firstRow, const Feature& scale, std::span<Simplex> simplices,
               VertexTable& table) {
    const int width = image.width();
    std::vector<std::uint64_t> keys(static_cast<std::size_t>(width) * simplexVertexCount);
    for (int y = firstRow; !simplices.empty(); ++y, simplices = simplices.subspan(width)) {
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            findEnclosingSimplex(makeFeature(static_cast<int>(x), y, image.row(y)[x], scale),
                                 &keys[x * simplexVertexCount], simplices[x].weight);
            for (int k = 0; k < simplexVertexCount; ++k)
                hwy::Prefetch(table.getInitialSlot(keys[x * simplexVertexCount + k]));
        }
        for (std::ptrdiff_t x = 0; x < width; ++x) {
            for (int k = 0; k < simplexVertexCount; ++k)
                simplices[x].vertex[k] = table.insert(keys[x * simplexVertexCount + k]);
        }
    }
}

/// Builds the chains along the axis with key increment `step`. `entryToVertex` maps table entries to vertex indices.
/// Vertices without a neighbor are omitted, because the blur does not change them.
std::vector<std::int32_t> buildChains(std::uint64_t step, const VertexTable& table,
                                      const std::vector<int>& entryToVertex) {
    std::vector<std::int32_t> successors(table.size());
    std::vector<std::uint8_t> hasPredecessor(table.size());
    for (int entry = 1; entry < table.size(); ++entry) {
        hwy::Prefetch(table.getInitialSlot(table.key(std::min(entry + prefetchDistance, table.size() - 1)) + step));
        successors[entry] = table.find(table.key(entry) + step);
        hasPredecessor[successors[entry]] = 1;
    }
    std::vector<std::int32_t> chains;
    chains.reserve(table.size());
    for (int first = 1; first < table.size(); ++first) {
        if (hasPredecessor[first] != 0 || successors[first] == 0) continue;
        for (int entry = first; entry != 0; entry = successors[entry]) chains.push_back(entryToVertex[entry]);
        chains.back() = -chains.back();
    }
    return chains;
}

/// Returns shard `shardIndex` of `shardCount`, split at chain boundaries.
Chains getChainShard(Chains chains, std::size_t shardIndex, std::size_t shardCount) {
    const auto findShardStart = [&](std::size_t index) {
        std::size_t position = chains.size() * index / shardCount;
        while (position > 0 && chains[position - 1] > 0) ++position;
        return chains.begin() + static_cast<std::ptrdiff_t>(position);
    };
    return {findShardStart(shardIndex), findShardStart(shardIndex + 1)};
}

}  // namespace

Lattice::Lattice(const Image& image, double positionSigma, double colorSigma)
    : size_(image.size()), simplices_(size_.area()) {
    const Feature scale = computeFeatureScale(positionSigma, colorSigma);
    const int bandCount = std::clamp(size_.height / minBandRows, 1, std::min(omp_get_max_threads(), maxBands));
    std::vector<VertexTable> tables(bandCount, VertexTable(0));
    bands_.resize(bandCount);
    parallelFor(bandCount, [&](int bandIndex) {
        Band& band = bands_[bandIndex];
        band = {size_.height * bandIndex / bandCount, size_.height * (bandIndex + 1) / bandCount};
        const auto simplices = getRowSimplices(band.firstRow, band.endRow);
        VertexTable table(std::ssize(simplices));
        embedRows(image, band.firstRow, scale, simplices, table);
        tables[bandIndex] = std::move(table);
    });
    mergeTables(tables);
}

/// Merges the tables of all bands into the first one, and builds the chains along each axis.
void Lattice::mergeTables(std::vector<VertexTable>& tables) {
    VertexTable& merged = tables.front();
    std::vector<int> entryToVertex(merged.size());
    std::ranges::iota(entryToVertex, 0);
    for (std::size_t i = 0; i < bands_.size(); ++i) {
        bands_[i].firstVertex = vertexCount_;
        vertexCount_ += tables[i].size() - 1;
        bands_[i].endVertex = vertexCount_;
        for (int localIndex = 1; i > 0 && localIndex < tables[i].size(); ++localIndex) {
            hwy::Prefetch(
                merged.getInitialSlot(tables[i].key(std::min(localIndex + prefetchDistance, tables[i].size() - 1))));
            const int vertex = bands_[i].firstVertex + localIndex - 1;
            const int entry = merged.insert(tables[i].key(localIndex));
            if (entry < std::ssize(entryToVertex)) {
                duplicates_.push_back({vertex, entryToVertex[entry]});
            } else {
                entryToVertex.push_back(vertex);
            }
        }
    }

#pragma omp parallel
    for (std::size_t i = 1; i < bands_.size(); ++i) {
        const int offset = bands_[i].firstVertex - 1;
#pragma omp for nowait
        for (Simplex& simplex : getRowSimplices(bands_[i].firstRow, bands_[i].endRow)) {
            for (std::int32_t& vertex : simplex.vertex) vertex += offset;
        }
    }
    parallelFor(simplexVertexCount,
                [&](int axis) { chains_[axis] = buildChains(getAxisKeyStep(axis), merged, entryToVertex); });
}

std::span<Simplex> Lattice::getRowSimplices(int firstRow, int endRow) const {
    return {simplices_.at(std::ptrdiff_t{firstRow} * size_.width), simplices_.at(std::ptrdiff_t{endRow} * size_.width)};
}

void Lattice::normalize() {
    Values values = makeValues(1);
    splatAndBlur(std::vector<float>(size_.area(), 1).data(), values);
    FloatMap totals(size_);
#pragma omp parallel for
    for (int y = 0; y < size_.height; ++y) {
        sliceRow(values, y, 1, totals.row(y));
        const auto simplices = getRowSimplices(y, y + 1);
        for (int x = 0; x < size_.width; ++x) {
            const float factor = 1 / std::sqrt(totals.at(x, y));
            for (float& weight : simplices[x].weight) weight *= factor;
        }
    }
}

Lattice::Values Lattice::makeValues(int stride) const {
    const std::ptrdiff_t count = std::ptrdiff_t{vertexCount_} * stride;
    Values values{stride, getKernels(stride), Buffer<float>(count)};
    std::fill_n(values.sums.at(0), stride, 0.F);
    return values;
}

void Lattice::splatAndBlur(const float* pixels, Values& values) const {
    const std::ptrdiff_t stride = values.stride;
    float* const sums = values.sums.at(0);
    parallelFor(static_cast<int>(bands_.size()), [&](int bandIndex) {
        const Band& band = bands_[bandIndex];
        std::fill(sums + band.firstVertex * stride, sums + band.endVertex * stride, 0.F);
        values.kernels.splat(getRowSimplices(band.firstRow, band.endRow), pixels + stride * band.firstRow * size_.width,
                             sums, values.stride);
    });
    for (const DuplicateVertex& duplicate : duplicates_) {
        for (int c = 0; c < stride; ++c) sums[duplicate.original * stride + c] += sums[duplicate.copy * stride + c];
    }
    const int shardCount = getParallelThreadCount();
    for (const Chains chains : chains_) {
        parallelFor(shardCount, [&](int shardIndex) {
            values.kernels.blur(getChainShard(chains, shardIndex, shardCount), sums, values.stride);
        });
    }
#pragma omp parallel for
    for (const DuplicateVertex& duplicate : duplicates_)
        std::copy_n(sums + duplicate.original * stride, stride, sums + duplicate.copy * stride);
}

void Lattice::sliceRow(const Values& values, int y, float weight, float* row) const {
    values.kernels.slice(getRowSimplices(y, y + 1), values.sums.at(0), weight * latticeGain, row, values.stride);
}

}  // namespace dn::crf
