#include "core/nn/similarity/cell_inputs.h"

#include <opencv2/core.hpp>
#include <ranges>

#include "core/domain/parallel.h"
#include "core/image/cropped_mask.h"
#include "core/image/mat.h"
#include "core/nn/similarity/cell_masks.h"

namespace dn {
namespace {

constexpr int samplesPerAverage = 48;

/// Interpolates `map`, which is [rows, columns, channels] and covers a tile of `size` cells, at the cell `indices`.
Tensor interpolateAtCells(const Tensor& map, Size size, const Tensor& indices) {
    const Tensor grid = torch::empty({1, 1, indices.size(0), 2});
    auto* position = grid.data_ptr<float>();
    for (const std::int64_t index : std::span(indices.const_data_ptr<std::int64_t>(), indices.size(0))) {
        const auto [y, x] = std::div(static_cast<int>(index), size.width);
        *position++ = static_cast<float>(2 * x + 1) / static_cast<float>(size.width) - 1;
        *position++ = static_cast<float>(2 * y + 1) / static_cast<float>(size.height) - 1;
    }
    constexpr int bilinear = 0;
    constexpr int replicateBorder = 1;
    return torch::grid_sampler(map.permute({2, 0, 1}).unsqueeze(0), grid, bilinear, replicateBorder, false)[0]
        .squeeze(1)
        .t();
}

/// Returns the unlabeled cells within `radius` of `object`, or `object` itself if there are none.
CroppedMask makeRing(const CroppedMask& object, const Mask& labeled, double radius) {
    const Box box = intersect(object.box.expanded(static_cast<int>(radius) + 1), labeled.bounds());
    const FloatMap distances = computeOutsideDistances(extractMask(object, box));
    CroppedMask ring{box, Mask(box.size())};
    asMat(ring.mask).setTo(255, (asMat(distances) <= radius) & (asMat(labeled)(asRect(box)) == 0));
    return countPixels(ring) > 0 ? ring : object;
}

struct TokenSamples {
    std::vector<Tensor> unlabeled;
    /// The mean token of each label, and of its ring.
    std::map<ClassId, std::vector<Tensor>> labels;
    std::map<ClassId, std::vector<Tensor>> rings;
};

TokenSamples sampleTokens(std::span<const LabeledTile> tiles, double ringRadius) {
    constexpr std::int64_t maxTokenCount = 4000;
    constexpr std::int64_t maxLabelsPerClass = 64;
    const std::int64_t tileCount = std::ssize(tiles);
    TokenSamples samples;
    for (const LabeledTile& tile : tiles) {
        const Tensor tokens = tile.features.tokens.to(torch::kFloat);
        const Tensor rows = tokens.flatten(0, 1);
        samples.unlabeled.push_back(rows.slice(0, 0, rows.size(0), 1 + rows.size(0) * tileCount / maxTokenCount));
        const auto averageTokens = [&](const CroppedMask& mask) {
            return interpolateAtCells(tokens, tile.size(), sampleCells(mask, tile.size(), samplesPerAverage)).mean(0);
        };
        const Mask labeled = drawMasks(tile.listLabels(), tile.size());
        for (const auto& [classId, masks] : tile.labelsByClass) {
            for (const CroppedMask& mask :
                 masks | std::views::stride(1 + std::ssize(masks) * tileCount / maxLabelsPerClass)) {
                samples.labels[classId].push_back(averageTokens(mask));
                samples.rings[classId].push_back(averageTokens(makeRing(mask, labeled, ringRadius)));
            }
        }
    }
    return samples;
}

/// Includes the labels with a fixed weight, so that the components also describe objects that cover little area.
Tensor computeTokenCovariance(const Tensor& centeredTokens, const TokenSamples& samples, const Tensor& mean) {
    constexpr double labelWeight = 0.1;
    Tensor covariance = centeredTokens.t().mm(centeredTokens) / centeredTokens.size(0);
    for (const auto& tokens : samples.labels | std::views::values) {
        const Tensor centered = torch::stack(tokens) - mean;
        covariance +=
            centered.t().mm(centered) * (labelWeight / static_cast<double>(tokens.size() * samples.labels.size()));
    }
    return covariance;
}

/// Returns the mean product of each of `objects` with the mean of the other rows of `contrasts`, as a fraction of
/// `meanProduct`, which includes the object's own row.
float estimateHeldOutFactor(const Tensor& objects, const Tensor& contrasts, float meanProduct) {
    constexpr float singleExampleFactor = 0.6F;
    const std::int64_t count = objects.size(0);
    if (count == 1) return singleExampleFactor;
    const Tensor heldOutProducts = (objects * (contrasts.sum(0) - contrasts)).sum(1) / (count - 1);
    return std::clamp(heldOutProducts.mean().item<float>() / meanProduct, 0.2F, 1.0F);
}

}  // namespace

TokenProjection fitTokenProjection(std::span<const LabeledTile> tiles, int componentCount, double ringRadius) {
    constexpr float minVariance = 1e-3F;
    constexpr int whitenedRank = 32;
    constexpr double ringWeight = 0.75;
    const TokenSamples samples = sampleTokens(tiles, ringRadius);
    const Tensor tokens = torch::cat(samples.unlabeled);
    const Tensor mean = tokens.mean(0);
    const auto [eigenvalues, eigenvectors] = torch::linalg_eigh(computeTokenCovariance(tokens - mean, samples, mean));
    const Tensor variances = eigenvalues.flip(0).slice(0, 0, whitenedRank).clamp_min(minVariance);
    const Tensor axes = eigenvectors.flip(1).slice(1, 0, whitenedRank);

    std::vector<Tensor> directions;
    float heldOutSum = 0;
    for (const auto& [classId, labelTokens] : samples.labels) {
        const Tensor objects = torch::stack(labelTokens) - mean;
        // An object shares its context with its ring, so the difference describes the object alone.
        Tensor contrasts = objects - (torch::stack(samples.rings.at(classId)) - mean) * ringWeight;
        contrasts -= (contrasts.mm(axes) * (variances / (variances + variances[0]))).mm(axes.t());
        const Tensor direction = contrasts.mean(0);
        // The lower bound applies to objects that hardly differ from the average token.
        const float meanProduct = std::max(
            {objects.mv(direction).mean().item<float>(), direction.square().sum().item<float>() / 2, minVariance});
        const float heldOutFactor = estimateHeldOutFactor(objects, contrasts, meanProduct);
        directions.push_back(direction / (meanProduct * heldOutFactor));
        heldOutSum += heldOutFactor;
    }
    // Partial whitening: the first component has unit variance, and the others less.
    const Tensor components = axes / (variances * variances[0]).pow(0.25);
    return {mean, components.slice(1, 0, componentCount).clone(), torch::stack(directions, 1),
            heldOutSum / static_cast<float>(directions.size())};
}

CellInputs::CellInputs(const FeatureTile& tile, const TokenProjection& projection)
    : size_(tile.size()), filterResponses_(tile.filterResponses.flatten(0, 1)) {
    const Tensor tokens = tile.tokens.to(torch::kFloat).sub_(projection.mean);
    projectedTokens_ =
        torch::cat({tokens.matmul(projection.classDirections).amax(2, true), tokens.matmul(projection.components)}, 2);
}

Tensor CellInputs::gather(const Tensor& indices) const {
    const Tensor rows = torch::empty({indices.size(0), filterCount + projectedTokens_.size(2)});
    if (indices.size(0) == 0) return rows;
    rows.slice(1, 0, filterCount).copy_(filterResponses_.index_select(0, indices).to(torch::kFloat));
    rows.slice(1, filterCount).copy_(interpolateAtCells(projectedTokens_, size_, indices));
    return rows;
}

Tensor CellInputs::average(std::span<const CroppedMask> masks) const {
    return gather(sampleCells(masks, size_, samplesPerAverage))
        .unflatten(0, {std::ssize(masks), samplesPerAverage})
        .mean(1);
}

Tensor CellInputs::transform(const std::function<Tensor(const Tensor&)>& function, const Task& task) const {
    constexpr std::int64_t cellsPerChunk = 4096;
    std::vector<Tensor> chunks((size_.area() + cellsPerChunk - 1) / cellsPerChunk);
    parallelFor(static_cast<int>(chunks.size()), [&](int index) {
        task.throwIfStopped();
        const std::int64_t first = index * cellsPerChunk;
        chunks[index] = function(gather(torch::arange(first, std::min(first + cellsPerChunk, size_.area())))).t();
    });
    return torch::cat(chunks, 1).unflatten(1, {size_.height, size_.width});
}

}  // namespace dn
