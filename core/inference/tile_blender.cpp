#include "core/inference/tile_blender.h"

#include <cmath>
#include <numeric>

#include "core/image/bilinear.h"
#include "core/inference/probabilities.h"

namespace dn {
namespace {

using Spans = std::set<std::pair<int, int>>;

std::vector<int> listTileEdges(const Spans& spans, int rangeStart, int rangeEnd) {
    std::set<int> edges;
    for (const auto& [start, end] : spans) edges.insert({start, end});
    return {edges.lower_bound(rangeStart), edges.upper_bound(rangeEnd)};
}

int countCoveringSpans(const Spans& spans, int position) {
    return static_cast<int>(std::ranges::count_if(
        spans, [position](const auto& span) { return span.first <= position && position < span.second; }));
}

/// The weight falls quadratically to 0 at a tile's edges, where the model has the least context.
float computeBlendWeight(double position, int rangeStart, int rangeEnd) {
    const auto edgeDistance = static_cast<float>(std::min(position - rangeStart, rangeEnd - position));
    return edgeDistance * edgeDistance;
}

void normalizeProbabilities(ScoreMap& map) {
    for (float* pixel = map.data(); pixel != map.data() + map.values().size(); pixel += map.channels()) {
        const float sum = std::accumulate(pixel, pixel + map.channels(), 0.0F);
        for (int channel = 0; channel < map.channels(); ++channel) pixel[channel] /= sum;
    }
}

}  // namespace

TileBlender::TileBlender(const Tiling& tiling, ClassTable classes) : classes_(std::move(classes)) {
    for (int tileIndex = 0; tileIndex < tiling.count(); ++tileIndex) {
        const Box window = tiling.getWindow(tileIndex);
        columnSpans_.emplace(window.x0, window.x1);
        rowSpans_.emplace(window.y0, window.y1);
    }
    if (tiling.count() > 1) labels_ = LabelMap(tiling.imageSize());
}

void TileBlender::add(Pipeline& tilePipeline, Stage stage, const Task& task) {
    if (columnSpans_.size() == 1 && rowSpans_.size() == 1) {
        labels_ = tilePipeline.computeLabels(stage, task);
    } else {
        blend(tilePipeline.source().window, *tilePipeline.computeProbabilities(stage, task));
    }
}

void TileBlender::blend(const Box& window, const ScoreMap& probabilities) {
    const std::vector<int> xs = listTileEdges(columnSpans_, window.x0, window.x1);
    const std::vector<int> ys = listTileEdges(rowSpans_, window.y0, window.y1);
    for (std::size_t row = 1; row < ys.size(); ++row) {
        for (std::size_t column = 1; column < xs.size(); ++column)
            addPatch({xs[column - 1], ys[row - 1], xs[column], ys[row]}, window, probabilities);
    }
}

void TileBlender::addPatch(const Box& box, const Box& window, const ScoreMap& probabilities) {
    const auto toCellCount = [](int length, int tileCells, int tileLength) {
        return std::max(1, static_cast<int>(std::int64_t{length} * tileCells / tileLength));
    };
    const Size size{toCellCount(box.width(), probabilities.width(), window.width()),
                    toCellCount(box.height(), probabilities.height(), window.height())};
    const int channels = probabilities.channels();
    Patch& patch = pendingPatches_[{box.x0, box.y0}];
    if (patch.tileCount++ == 0) patch.sum = ScoreMap(size, channels);

    const Grid grid(box, size);
    RowResampler resampler(probabilities, window, grid);
    for (int y = 0; y < size.height; ++y) {
        const auto row = resampler.row(y);
        const float rowWeight = computeBlendWeight(grid.yAxis.getCellCenter(y), window.y0, window.y1);
        for (int x = 0; x < size.width; ++x) {
            const float weight = rowWeight * computeBlendWeight(grid.xAxis.getCellCenter(x), window.x0, window.x1);
            float* sum = patch.sum.at(x, y);
            for (int channel = 0; channel < channels; ++channel) sum[channel] += weight * row[x * channels + channel];
        }
    }
    if (patch.tileCount < countCoveringSpans(columnSpans_, box.x0) * countCoveringSpans(rowSpans_, box.y0)) return;
    normalizeProbabilities(patch.sum);
    labels_.paste(computeArgmaxLabels(patch.sum, classes_, box.size()), {box.x0, box.y0});
    pendingPatches_.erase({box.x0, box.y0});
}

}  // namespace dn
