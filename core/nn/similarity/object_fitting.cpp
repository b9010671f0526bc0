#include <ranges>

#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/nn/similarity/object_finder.h"
#include "core/nn/similarity/outline_refinement.h"

namespace dn {
namespace {

using FinderState = CellObjectFinder::State;

/// Of the cross-entropy of the foreground and, where it is known, of the depth.
Tensor computeObjectGradient(const Tensor& outputs, const Tensor& targets) {
    static const Tensor outputWeights = torch::tensor({1.0F, 2.0F});
    return (outputs.sigmoid() - targets).mul_(outputWeights).masked_fill_(targets < 0, 0);
}

int sumCounts(const std::map<ClassId, int>& counts) {
    return std::ranges::fold_left(counts | std::views::values, 0, std::plus());
}

/// With few labels, each new one changes the projection, and a new fit costs no more than continuing.
bool canContinueFrom(const FinderState& previous, FeatureScale scale, const std::map<ClassId, int>& labelCounts) {
    constexpr int minLabelCount = 20;
    return previous.scale == scale &&
           std::ranges::equal(previous.labelCounts | std::views::keys, labelCounts | std::views::keys) &&
           std::min(sumCounts(previous.labelCounts), sumCounts(labelCounts)) >= minLabelCount;
}

/// Falls from 1 toward 0 as complete images supply real background and enough objects.
double computePriorWeight(std::span<const LabeledTile> tiles) {
    std::size_t objectCount = 0;
    for (const LabeledTile& tile : tiles) {
        for (const auto& masks : tile.labelsByClass | std::views::values)
            objectCount += tile.isComplete ? masks.size() : 0;
    }
    return 1 / (1 + static_cast<double>(objectCount) / 10);
}

/// Returns the labeled samples, and those of the objects that `finder` predicts in `tile`. These show many more shapes
/// than the examples do, and objects that touch.
std::vector<SampleGroup> listSelfTrainingGroups(const CellObjectFinder& finder, const ObjectSamples& samples,
                                                const LabeledTile& tile, double objectSide, const Task& task) {
    constexpr float minTrueScore = 0.4F;
    constexpr float maxFalseScore = 0.1F;
    auto [maps, predictedObjects] = finder.predictTile(tile, task);
    std::vector<CroppedMask> objects;
    std::vector<CroppedMask> falseObjects;
    for (SimilarObject& object : predictedObjects) {
        if (object.score >= minTrueScore) {
            objects.push_back(std::move(object.mask));
        } else if (object.score <= maxFalseScore) {
            falseObjects.push_back(std::move(object.mask));
        }
    }
    const int labelCount = sumCounts(countLabels({&tile, 1}));
    const double objectWeight = std::min(1.0, static_cast<double>(objects.size()) / (2 * labelCount));
    std::vector<SampleGroup> groups = samples.listLabeledGroups(0.25 - 0.15 * objectWeight);
    groups.append_range(samplePseudoLabels(tile, CellInputs(tile.features, finder.state().projection), maps, objects,
                                           falseObjects, objectSide, objectWeight));
    return groups;
}

FinderState createFinderState(std::span<const LabeledTile> tiles, FeatureScale scale, double objectSide) {
    constexpr int componentCount = 12;
    return {scale,
            {},
            fitTokenProjection(tiles, componentCount, std::max(2.0, 0.6 * objectSide)),
            Perceptron(firstComponentChannel + componentCount, 2)};
}

}  // namespace

std::shared_ptr<const ObjectFinder> fitCellObjectFinder(std::span<const ExampleImage> images,
                                                        const ObjectFinder* previous, const Task& task) {
    const std::vector<LabeledTile> tiles = selectLabeledTiles(images, task);
    const std::map<ClassId, int> labelCounts = countLabels(tiles);
    if (labelCounts.empty()) throw Error(i18n::tr("finding similar objects needs at least one labeled object"));
    const FeatureScale scale = images.front().features->scale();
    const InstanceDecoder decoder(tiles);
    const auto* previousFinder = dynamic_cast<const CellObjectFinder*>(previous);
    const bool isContinued = previousFinder != nullptr && canContinueFrom(previousFinder->state(), scale, labelCounts);
    FinderState state = isContinued ? previousFinder->state() : createFinderState(tiles, scale, decoder.objectSide());
    state.labelCounts = labelCounts;
    // Later labels are mostly the objects that were missed, so they do not revoke the decision.
    state.refinesOutlines = state.refinesOutlines || canRefineOutlines(tiles, decoder.objectSide(), task);

    std::vector<CellInputs> inputs;
    inputs.reserve(tiles.size());
    for (const LabeledTile& tile : tiles) inputs.emplace_back(tile.features, state.projection);
    const ObjectSamples samples(tiles, inputs, decoder.objectSide(), isContinued ? 1 : state.projection.heldOutFactor);
    const double priorWeight = computePriorWeight(tiles);
    const ObjectScorer scorer(tiles, inputs, samples.discriminant(), priorWeight);
    const auto exampleTile = std::ranges::find_if(
        tiles, [](const LabeledTile& tile) { return !tile.isComplete && !tile.labelsByClass.empty(); });
    const bool usesSelfTraining = exampleTile != tiles.end() && priorWeight > 0.25;

    PerceptronTraining training{.stepCount = usesSelfTraining ? 80 : 300,
                                .learningRate = isContinued ? 0.01 : 0.02,
                                .inputNoise = std::lerp(0.08, 0.2, priorWeight),
                                .colorJitter = 0.125,
                                .computeGradient = computeObjectGradient};
    std::vector<SampleGroup> groups = samples.listLabeledGroups(usesSelfTraining ? 0.25 : 0.5);
    groups.append_range(samples.listConfidentGroups(priorWeight));
    PerceptronTraining firstTraining = training;
    // The components identify individual objects, so they are withheld until there are many of those.
    if (usesSelfTraining && !isContinued) firstTraining.componentDropout = 1;
    state.perceptron = state.perceptron.train(groups, firstTraining, task);
    if (usesSelfTraining) {
        groups = listSelfTrainingGroups({state, decoder, scorer}, samples, *exampleTile, decoder.objectSide(), task);
        // The other tiles' background, which the pseudo-labels of one tile do not cover.
        if (tiles.size() > 1) groups.append_range(samples.listConfidentGroups(priorWeight / 2));
        state.perceptron = state.perceptron.train(groups, training, task);
    }
    return std::make_shared<CellObjectFinder>(std::move(state), decoder, scorer);
}

}  // namespace dn
