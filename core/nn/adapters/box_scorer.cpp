#include "core/nn/adapters/box_scorer.h"

#include <ATen/Parallel.h>

#include "core/domain/parallel.h"
#include "core/domain/translation.h"
#include "core/image/resample.h"
#include "core/nn/hints.h"
#include "core/nn/ops/execution.h"

namespace dn {

std::vector<BoxScores> NetworkBoxScorer::scoreBoxes(std::span<const Box> boxes, const Task& task) const {
    const Runtime& runtime = source_.network->runtime();
    std::vector<BoxScores> results(boxes.size());
    runInInferenceMode(runtime, [&] {
        forEachAdaptiveBatch(static_cast<int>(boxes.size()), getBoxBatchSize(runtime), [&](int first, int count) {
            task.reportProgress(i18n::tr("Scoring boxes"), first, std::ssize(boxes));
            scoreBatchInParallel(boxes.subspan(first, count), std::span(results).subspan(first, count));
        });
    });
    return results;
}

BoxTrace NetworkBoxScorer::traceBox(const Box& box) const {
    return runInInferenceMode(source_.network->runtime(), [&] {
        ActivationTrace layers;
        decodeBoxes({&box, 1}, &layers);
        const int side = source_.network->capabilities().cropSide;
        BoxTrace result{resampleImage(*source_.image, makeSquareCrop(box), {side, side})};
        for (const auto& [name, batch] : layers) {
            const Tensor maps = batch[0].to(torch::kFloat).relu();
            result.activations.push_back({name, toFloatMap(maps[maps.square().sum({1, 2}).argmax()])});
        }
        return result;
    });
}

BoxOutput NetworkBoxScorer::decodeBoxes(std::span<const Box> boxes, ActivationTrace* trace) const {
    const Network& network = *source_.network;
    const int side = network.capabilities().cropSide;
    std::vector<Crop> crops;
    std::vector<Box> squares;
    std::vector<Tensor> hints;
    for (const Box& box : boxes) {
        const Box crop = makeSquareCrop(box);
        crops.push_back({crop, source_.features});
        squares.push_back(crop);
        if (!network.capabilities().supportsPrompts) continue;
        hints.push_back(makeEmptyHints(crop, side, source_.image->bounds()));
        drawBoxHint(hints.back(), hint::proposedBox, crop, box);
    }
    const BoxDecoder decoder =
        network.createBoxDecoder(crops, makeCropBatch(*source_.image, squares, side, network.runtime().device));
    return decoder(hints.empty() ? Tensor() : torch::stack(hints), trace);
}

void NetworkBoxScorer::scoreBatch(std::span<const Box> boxes, std::span<BoxScores> results) const {
    const BoxOutput output = decodeBoxes(boxes, nullptr);
    const Tensor scores = output.scores.cpu();
    const Tensor objectLogits = output.objectLogits.empty() ? Tensor() : output.objectLogits.back().cpu();
    for (int index = 0; index < std::ssize(boxes); ++index) {
        results[index] = {makeSquareCrop(boxes[index]), toScoreMap(scores[index]),
                          objectLogits.defined() ? toFloatMap(objectLogits[index][0]) : FloatMap()};
    }
}

/// The decoder of a network with a backbone has operators too small to parallelize, so each thread scores a shard of
/// the boxes.
void NetworkBoxScorer::scoreBatchInParallel(std::span<const Box> boxes, std::span<BoxScores> results) const {
    const Runtime& runtime = source_.network->runtime();
    const auto count = static_cast<int>(boxes.size());
    const int threadCount = at::get_num_threads();
    const bool shouldShard = source_.network->backbone() != nullptr && shouldShardSmallOperators(runtime);
    const int shardCount = shouldShard ? std::min(count, threadCount) : 1;
    if (shardCount == 1) return scoreBatch(boxes, results);
    const auto scoreShard = [&](int shardIndex) {
        const InferenceScope scope(runtime);
        const int first = count * shardIndex / shardCount;
        const int shardSize = count * (shardIndex + 1) / shardCount - first;
        scoreBatch(boxes.subspan(first, shardSize), results.subspan(first, shardSize));
    };
    parallelFor(shardCount, scoreShard, threadCount);
}

}  // namespace dn
