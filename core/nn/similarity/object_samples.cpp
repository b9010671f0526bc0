#include "core/nn/similarity/object_samples.h"

#include <opencv2/core.hpp>
#include <ranges>

#include "core/image/mat.h"
#include "core/nn/similarity/cell_masks.h"

namespace dn {
namespace {

/// The width of the ring around an object, as a fraction of the object's side.
constexpr double ringFraction = 0.25;
constexpr double minRingRadius = 2;

/// Bounds of the discriminant's score, beyond which an unlabeled cell is taken as labeled.
constexpr double maxBackgroundScore = 0.3;
constexpr double minObjectScore = 0.7;

Tensor sampleWhere(const cv::Mat& condition, std::int64_t count) {
    const Size size{condition.cols, condition.rows};
    CroppedMask mask{Box::fromSize(size), Mask(size)};
    condition.copyTo(asMat(mask.mask));
    return sampleCells(mask, size, count);
}

Tensor takeValues(const FloatMap& map, const Tensor& indices) {
    return torch::from_blob(const_cast<float*>(map.data()), {map.size().area()}).take(indices);
}

SampleGroup makeUniformGroup(const Tensor& inputs, float foreground, float depth, double weight) {
    return {inputs, torch::tensor({foreground, depth}).expand({inputs.size(0), 2}), weight};
}

SampleGroup makeBackgroundGroup(const Tensor& inputs, double weight) { return makeUniformGroup(inputs, 0, 0, weight); }

/// Takes the same number of cells from each object.
SampleGroup sampleObjects(std::span<const CroppedMask> objects, const CellInputs& inputs, std::int64_t count,
                          double weight) {
    const Tensor cells =
        sampleCells(objects, inputs.size(), 1 + count / std::max<std::int64_t>(1, std::ssize(objects)));
    const Tensor depths = takeValues(drawObjectDepths(objects, inputs.size()), cells);
    return {inputs.gather(cells), torch::stack({torch::ones_like(depths), depths}, 1), weight};
}

Tensor selectRows(const Tensor& rows, const Tensor& condition) {
    return rows.index_select(0, condition.nonzero().squeeze(1));
}

Tensor computeCovariance(const Tensor& rows) {
    const Tensor centered = rows - rows.mean(0);
    return centered.t().mm(centered) / rows.size(0);
}

}  // namespace

Discriminant::Discriminant(const std::map<ClassId, Tensor>& objects, const Tensor& rings, const Tensor& unlabeled) {
    constexpr double shrinkage = 0.1;
    constexpr double minSeparation = 1e-3;
    // The principal components would separate the few examples from all other objects.
    const auto dropComponents = [](const Tensor& rows) { return rows.slice(1, 0, firstComponentChannel); };
    const Tensor allCells =
        dropComponents(torch::cat({unlabeled, rings.slice(0, 0, 1), objects.begin()->second.slice(0, 0, 1)}));
    const Tensor ringCells = rings.size(0) > 0 ? dropComponents(rings) : allCells;
    const Tensor sharedCovariance = 0.7 * computeCovariance(allCells) + shrinkage * torch::eye(firstComponentChannel);
    std::vector<Tensor> weights;
    std::vector<Tensor> biases;
    for (const Tensor& rows : objects | std::views::values) {
        const Tensor objectCells = dropComponents(rows);
        const Tensor direction =
            torch::linalg_solve(sharedCovariance + 0.3 * computeCovariance(torch::cat({objectCells, ringCells})),
                                objectCells.mean(0) - (allCells.mean(0) + ringCells.mean(0)) / 2);
        const Tensor backgroundLevel = ringCells.mv(direction).median().minimum(allCells.mv(direction).median());
        const Tensor separation = (objectCells.mv(direction).median() - backgroundLevel).clamp_min(minSeparation);
        weights.push_back(direction / separation);
        biases.push_back(-backgroundLevel / separation);
    }
    weights_ = torch::stack(weights, 1);
    biases_ = torch::stack(biases);
}

Tensor Discriminant::score(const Tensor& inputs) const {
    return biases_.addmm(inputs.slice(1, 0, firstComponentChannel), weights_).amax(1);
}

ObjectSamples::TileSamples ObjectSamples::sampleTile(const LabeledTile& tile, const CellInputs& inputs,
                                                     double objectSide, std::int64_t count) {
    TileSamples samples{.isComplete = tile.isComplete};
    // The square root keeps a rare class from being ignored.
    double weightSum = 0;
    for (const auto& masks : tile.labelsByClass | std::views::values) weightSum += std::sqrt(masks.size());
    for (const auto& [classId, masks] : tile.labelsByClass) {
        const double weight = std::sqrt(masks.size()) / weightSum;
        samples.objects[classId] =
            sampleObjects(masks, inputs, std::lround(weight * static_cast<double>(count)), weight);
    }
    const FloatMap distanceMap = computeOutsideDistances(drawMasks(tile.listLabels(), tile.size()));
    const Mask rejected = drawMasks(tile.rejected, tile.size());
    const cv::Mat distances = asMat(distanceMap);
    const cv::Mat isDistant = distances > std::max(minRingRadius, ringFraction * objectSide);
    const Tensor ringCells = sampleWhere((distances > 0) & ~isDistant, count);
    samples.rings = inputs.gather(ringCells);
    samples.isAdjacent = takeValues(distanceMap, ringCells) < 1.5;
    samples.distant =
        inputs.gather(sampleWhere(tile.isComplete ? isDistant : cv::Mat(isDistant & ~asMat(rejected)), 2 * count));
    samples.rejected = inputs.gather(sampleWhere(asMat(rejected) & (distances > 0), count / 4));
    samples.objectFraction = cv::countNonZero(distances == 0) / (1.0 + cv::countNonZero(isDistant));
    return samples;
}

ObjectSamples::ObjectSamples(std::span<const LabeledTile> tiles, std::span<const CellInputs> inputs, double objectSide,
                             float heldOutFactor) {
    const std::int64_t count = std::clamp<std::int64_t>(30'000 / std::ssize(tiles), 1000, 8000);
    // The discriminant needs far fewer samples than the perceptron.
    const auto subsample = [&](const Tensor& rows) {
        return rows.slice(0, 0, rows.size(0), std::ssize(tiles) > 1 ? 5 : 2);
    };
    std::map<ClassId, std::vector<Tensor>> objectRows;
    std::vector<Tensor> ringRows;
    std::vector<Tensor> unlabeledRows;
    for (const auto& [tile, tileInputs] : std::views::zip(tiles, inputs)) {
        const TileSamples& samples = tiles_.emplace_back(sampleTile(tile, tileInputs, objectSide, count));
        samples.rings.select(1, similarityChannel).mul_(heldOutFactor);
        for (const auto& [classId, group] : samples.objects) {
            group.inputs.select(1, similarityChannel).mul_(heldOutFactor);
            objectRows[classId].push_back(subsample(group.inputs));
        }
        ringRows.push_back(subsample(selectRows(samples.rings, ~samples.isAdjacent)));
        unlabeledRows.push_back(subsample(samples.distant));
    }
    std::map<ClassId, Tensor> objects;
    for (const auto& [classId, rows] : objectRows) objects[classId] = torch::cat(rows);
    discriminant_.emplace(objects, torch::cat(ringRows), torch::cat(unlabeledRows));
}

std::vector<SampleGroup> ObjectSamples::listLabeledGroups(double exampleWeight) const {
    std::vector<SampleGroup> groups;
    for (const TileSamples& tile : tiles_) {
        for (const SampleGroup& group : tile.objects | std::views::values)
            groups.push_back({group.inputs, group.targets, group.weight * (tile.isComplete ? 0.42 : exampleWeight)});
        // A proposal may have been rejected only for its outline, so its cells count for little.
        groups.push_back(makeBackgroundGroup(tile.rejected, 0.03));
        if (tile.isComplete) {
            groups.push_back(makeBackgroundGroup(tile.rings, 0.28));
            groups.push_back(makeBackgroundGroup(tile.distant, 0.3));
        } else {
            // A ring may cover an unlabeled neighbor.
            const Tensor isBackground = tile.isAdjacent | (discriminant().score(tile.rings) < minObjectScore + 0.1);
            groups.push_back(makeBackgroundGroup(selectRows(tile.rings, isBackground), exampleWeight));
        }
    }
    return groups;
}

std::vector<SampleGroup> ObjectSamples::listConfidentGroups(double weight) const {
    std::vector<SampleGroup> groups;
    for (const TileSamples& tile : tiles_) {
        if (tile.isComplete || tile.objects.empty() || tile.distant.size(0) == 0) continue;
        const Tensor scores = discriminant().score(tile.distant);
        const Tensor objectRows = selectRows(tile.distant, scores > minObjectScore);
        // A few stray cells must not count as much as many whole objects.
        const double relativeArea =
            static_cast<double>(objectRows.size(0)) / static_cast<double>(scores.size(0)) / tile.objectFraction;
        groups.push_back(makeUniformGroup(objectRows, 1, -1, 0.1 * weight * std::min(1.0, relativeArea / 4)));
        groups.push_back(makeBackgroundGroup(selectRows(tile.distant, scores < maxBackgroundScore), 0.4 * weight));
    }
    return groups;
}

std::vector<SampleGroup> samplePseudoLabels(const LabeledTile& tile, const CellInputs& inputs, const ObjectMaps& maps,
                                            std::span<const CroppedMask> objects,
                                            std::span<const CroppedMask> falseObjects, double objectSide,
                                            double objectWeight) {
    constexpr std::int64_t count = 12'000;
    const Mask labeled = drawMasks(tile.listLabels(), tile.size());
    const Mask falseCells = drawMasks(falseObjects, tile.size());
    const FloatMap distances = computeOutsideDistances(drawMasks(objects, tile.size()));
    const cv::Mat isBackground = ((asMat(maps.foreground) <= 0.5) | asMat(falseCells)) & ~asMat(labeled);
    const cv::Mat isDistant = asMat(distances) > std::max(minRingRadius, ringFraction * objectSide);
    return {sampleObjects(objects, inputs, count, 0.35 * objectWeight),
            makeBackgroundGroup(inputs.gather(sampleWhere(isBackground & ~isDistant, count)), 0.2 * objectWeight),
            makeBackgroundGroup(inputs.gather(sampleWhere(isBackground & isDistant, count)), 0.25)};
}

}  // namespace dn
