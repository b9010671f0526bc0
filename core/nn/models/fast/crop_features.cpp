#include "core/nn/models/fast/crop_features.h"

#include <ranges>

#include "core/nn/ops/execution.h"

namespace dn {
namespace {

/// Resampling along one axis, as a matrix over the `count` source cells that start at `first`.
struct ResamplingMatrix {
    Tensor weights;
    int first = 0;
    int count = 0;
};

ResamplingMatrix computeResamplingMatrix(int boxBegin, int boxEnd, int side, double boundsBegin, double boundsEnd,
                                         int cellCount) {
    const double cellsPerPixel = cellCount / (boundsEnd - boundsBegin);
    const double start = (boxBegin - boundsBegin) * cellsPerPixel;
    const double step = (boxEnd - boxBegin) * cellsPerPixel / side;
    const double radius = std::max(1.0, step);
    const int first = static_cast<int>(std::clamp(start - radius, 0.0, cellCount - 1.0));
    const int end = static_cast<int>(std::clamp(start + step * side + radius + 1, first + 1.0, cellCount + 0.0));

    const Tensor matrix = torch::zeros({side, end - first});
    auto weights = matrix.accessor<float, 2>();
    for (int index = 0; index < side; ++index) {
        const double center = start + (index + 0.5) * step;
        if (center < -step / 2 || center > cellCount + step / 2) continue;
        const double clampedCenter = std::clamp(center, 0.5, cellCount - 0.5);
        float sum = 0;
        for (int cell = first; cell < end; ++cell) {
            sum += weights[index][cell - first] =
                static_cast<float>(std::max(0.0, 1 - std::abs(cell + 0.5 - clampedCenter) / radius));
        }
        for (int cell = first; cell < end; ++cell) weights[index][cell - first] /= sum;
    }
    return {matrix, first, end - first};
}

Tensor resampleFeatures(const Tensor& map, const BoxF& bounds, const Box& box, int side) {
    const ResamplingMatrix rows =
        computeResamplingMatrix(box.y0, box.y1, side, bounds.y0, bounds.y1, static_cast<int>(map.size(0)));
    const ResamplingMatrix columns =
        computeResamplingMatrix(box.x0, box.x1, side, bounds.x0, bounds.x1, static_cast<int>(map.size(1)));
    const Tensor source = map.narrow(0, rows.first, rows.count).narrow(1, columns.first, columns.count);
    const Tensor resampledRows =
        multiplyMatrices(rows.weights.to(map.options()), source.flatten(1)).view({side, columns.count, -1});
    return multiplyMatrices(columns.weights.to(resampledRows.options()).expand({side, -1, -1}), resampledRows);
}

/// Resamples untransformed crops of one map with two matrix products in total instead of two per crop. This takes more
/// arithmetic, but kernel launches dominate on a GPU.
Tensor resampleFeaturesBatched(const Tensor& map, const BoxF& bounds, std::span<const Crop> crops, int side) {
    const auto stackMatrices = [&](int Box::* boxBegin, int Box::* boxEnd, double boundsBegin, double boundsEnd,
                                   std::int64_t cellCount) {
        const Tensor stacked = torch::zeros({std::ssize(crops), side, cellCount});
        for (const auto& [index, crop] : std::views::enumerate(crops)) {
            const Box& box = crop.box;
            const ResamplingMatrix cropMatrix = computeResamplingMatrix(box.*boxBegin, box.*boxEnd, side, boundsBegin,
                                                                        boundsEnd, static_cast<int>(cellCount));
            stacked[index].narrow(1, cropMatrix.first, cropMatrix.count).copy_(cropMatrix.weights);
        }
        return stacked.to(map.options());
    };
    const Tensor rows = stackMatrices(&Box::y0, &Box::y1, bounds.y0, bounds.y1, map.size(0));
    const Tensor resampledRows = rows.flatten(0, 1).mm(map.flatten(1)).view({std::ssize(crops), side, map.size(1), -1});
    return stackMatrices(&Box::x0, &Box::x1, bounds.x0, bounds.x1, map.size(1)).unsqueeze(1).matmul(resampledRows);
}

}  // namespace

Tensor cropFeatures(std::span<const Crop> crops, Tensor Features::* map, int side, int firstChannel, int channels) {
    const auto selectChannels = [&](const Tensor& featureMap) {
        return channels < 0 ? featureMap : featureMap.narrow(2, firstChannel, channels);
    };
    const Features& first = crops.front().features;
    const auto isBatchable = [&](const Crop& crop) {
        const auto [flipHorizontal, flipVertical, transpose] = crop.orientation;
        return (crop.features.*map).is_same(first.*map) && !flipHorizontal && !flipVertical && !transpose;
    };
    if (shouldMinimizeKernelLaunches((first.*map).device()) && std::ranges::all_of(crops, isBatchable))
        return toChannelsFirst(resampleFeaturesBatched(selectChannels(first.*map), first.bounds, crops, side));

    std::vector<Tensor> resampled;
    for (const Crop& crop : crops) {
        const Tensor selected = selectChannels(crop.features.*map);
        resampled.push_back(
            crop.orientation(resampleFeatures(selected, crop.features.bounds, crop.box, side)).contiguous());
    }
    return toChannelsFirst(torch::stack(resampled));
}

std::pair<Tensor, BoxF> sliceTokens(const View& view, const Box& box) {
    const auto computeTokenRange = [](int boxBegin, int boxEnd, int windowBegin, int windowEnd,
                                      std::int64_t cellCount) {
        const double cellSize = static_cast<double>(windowEnd - windowBegin) / static_cast<double>(cellCount);
        const auto first =
            std::clamp<std::int64_t>(std::lround((boxBegin - windowBegin) / cellSize - 1.5), 0, cellCount - 1);
        const auto end =
            std::clamp<std::int64_t>(std::lround((boxEnd - windowBegin) / cellSize + 1.5), first + 1, cellCount);
        return std::tuple{first, end, windowBegin + static_cast<double>(first) * cellSize,
                          windowBegin + static_cast<double>(end) * cellSize};
    };
    const auto [top, bottom, y0, y1] =
        computeTokenRange(box.y0, box.y1, view.window.y0, view.window.y1, view.tokens.size(0));
    const auto [left, right, x0, x1] =
        computeTokenRange(box.x0, box.x1, view.window.x0, view.window.x1, view.tokens.size(1));
    return {view.tokens.slice(0, top, bottom).slice(1, left, right), {x0, y0, x1, y1}};
}

}  // namespace dn
