#include "core/inference/box_inspection.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/inference/probabilities.h"

namespace dn {
namespace {

int findMaxChannel(const float* values, int channels) {
    return static_cast<int>(std::max_element(values, values + channels) - values);
}

float computeSoftmaxProbability(int channel, const float* scores, int channels) {
    float sum = 0;
    for (int c = 0; c < channels; ++c) sum += std::exp(scores[c] - scores[channel]);
    return 1 / sum;
}

/// Returns single-channel logits that are positive on the box's object.
ScoreMap computeObjectLogits(const BoxResult& box, const ClassTable& classes) {
    const BoxScores& output = *box.scores;
    if (!output.objectLogits.empty()) {
        ScoreMap logits(output.objectLogits.size(), 1);
        std::ranges::copy(output.objectLogits.pixels(), logits.data());
        return logits;
    }
    const int topChannel = findTopClass(box, classes).channel;
    ScoreMap margins(output.scores.size(), 1, -1);
    if (topChannel == findBackgroundIndex(classes)) return margins;
    for (int y = 0; y < margins.height(); ++y) {
        for (int x = 0; x < margins.width(); ++x) {
            const float* scores = output.scores.at(x, y);
            float maxOtherScore = -1e9F;
            for (int c = 0; c < output.scores.channels(); ++c)
                maxOtherScore = c == topChannel ? maxOtherScore : std::max(maxOtherScore, scores[c]);
            *margins.at(x, y) = scores[topChannel] - maxOtherScore;
        }
    }
    return margins;
}

/// Returns the aggregate's top channel at a cell, or nullopt if the distribution is uniform because no box covers it.
std::optional<int> findPredictedChannel(const float* probabilities, int channels) {
    const int best = findMaxChannel(probabilities, channels);
    return isUniformDistribution(probabilities[best], channels) ? std::nullopt : std::optional(best);
}

}  // namespace

BoxClass findTopClass(const BoxResult& box, const ClassTable& classes) {
    const BoxScores& output = *box.scores;
    const int channels = output.scores.channels();
    const Box boxCells = Grid(output.crop, output.scores.size()).mapToCells(box.box);
    const bool hasObject = std::ranges::any_of(output.objectLogits.pixels(), [](float logit) { return logit > 0; });
    std::vector<int> areas(channels);
    std::vector<float> probabilitySums(channels);
    const int step = 1 + boxCells.longerSide() / 48;
    for (int y = boxCells.y0; y < boxCells.y1; y += step) {
        for (int x = boxCells.x0; x < boxCells.x1; x += step) {
            if (hasObject && output.objectLogits.at(x * output.objectLogits.width() / output.scores.width(),
                                                    y * output.objectLogits.height() / output.scores.height()) <= 0) {
                continue;
            }
            const int best = findMaxChannel(output.scores.at(x, y), channels);
            ++areas[best];
            probabilitySums[best] += computeSoftmaxProbability(best, output.scores.at(x, y), channels);
        }
    }
    const auto background = findBackgroundIndex(classes);
    int topChannel = background.value_or(0);
    for (int c = 0; c < channels; ++c) {
        const int areaThreshold = topChannel == background && !hasObject ? 0 : areas[topChannel];
        if (c != background && areas[c] > areaThreshold) topChannel = c;
    }
    return {topChannel, probabilitySums[topChannel] / static_cast<float>(std::max(areas[topChannel], 1))};
}

CroppedMask extractObjectMask(const BoxResult& box, const ClassTable& classes, const Box& bounds) {
    CroppedMask object = extractObjectMaskOnGrid(box, classes, Grid(bounds, bounds.size()));
    object.box = object.box.translated(bounds.x0, bounds.y0);
    return object;
}

CroppedMask extractObjectMaskOnGrid(const BoxResult& box, const ClassTable& classes, const Grid& grid) {
    const ScoreMap logits = computeObjectLogits(box, classes);
    RowResampler resampler(logits, box.scores->crop, grid);
    if (resampler.cells().empty()) return {};
    Mask mask(resampler.cells().size());
    for (int y = 0; y < mask.height(); ++y) {
        const RowResampler::InterpolatedRow row = resampler.row(resampler.cells().y0 + y);
        for (int x = 0; x < mask.width(); ++x) mask.at(x, y) = row[x] > 0 ? 255 : 0;
    }
    return {resampler.cells(), std::move(mask)};
}

std::optional<double> computeBestObjectIou(const CroppedMask& mask, const ObjectMap& objects) {
    std::vector<std::int64_t> intersections(std::size_t{std::numeric_limits<ObjectId>::max()} + 1);
    std::int64_t area = 0;
    for (int y = 0; y < mask.mask.height(); ++y) {
        for (int x = 0; x < mask.mask.width(); ++x) {
            if (mask.mask.at(x, y) == 0) continue;
            ++area;
            ++intersections[objects.at(mask.box.x0 + x, mask.box.y0 + y)];
        }
    }
    const auto maxIntersection = std::max_element(intersections.begin() + 1, intersections.end());
    if (*maxIntersection == 0) return std::nullopt;
    const auto objectArea = std::ranges::count(objects.pixels(), maxIntersection - intersections.begin());
    return static_cast<double>(*maxIntersection) / static_cast<double>(area + objectArea - *maxIntersection);
}

std::vector<float> sampleScoreMap(const ScoreMap& map, const Box& window, Point pixel) {
    const Grid grid(window, map.size());
    std::vector<float> values(map.channels());
    interpolateBilinear(map, grid.xAxis.computeTap(pixel.x + 0.5), grid.yAxis.computeTap(pixel.y + 0.5), values);
    return values;
}

std::vector<Vote> collectVotes(const Pipeline& pipeline, Point pixel) {
    const auto aggregate = pipeline.findCachedProbabilities({Branch::boxes});
    if (!aggregate) return {};
    const int channels = aggregate->channels();
    const auto predictedChannel =
        findPredictedChannel(sampleScoreMap(*aggregate, pipeline.source().window, pixel).data(), channels);

    std::vector<Vote> votes;
    std::optional<std::size_t> winner;
    float maxScore = 0;
    for (const BoxResult& box : pipeline.boxes()) {
        if (!box.scores->crop.contains(pixel)) continue;
        const std::vector<float> scores = sampleScoreMap(box.scores->scores, box.scores->crop, pixel);
        if (predictedChannel && box.isEnabled && (!winner || scores[*predictedChannel] > maxScore)) {
            winner = votes.size();
            maxScore = scores[*predictedChannel];
        }
        const int best = findMaxChannel(scores.data(), channels);
        votes.push_back(
            {box.id, best, scores[best], computeSoftmaxProbability(best, scores.data(), channels), box.isEnabled});
    }
    if (winner) votes[*winner].winningChannel = predictedChannel;
    std::ranges::stable_sort(votes, std::greater(), &Vote::score);
    return votes;
}

std::vector<std::int64_t> countWinningPixels(const Pipeline& pipeline) {
    const auto aggregate = pipeline.findCachedProbabilities({Branch::boxes});
    const Grid grid(pipeline.source().window, aggregate->size());
    Raster<int> predictedChannels(aggregate->size());
    for (int y = 0; y < predictedChannels.height(); ++y) {
        for (int x = 0; x < predictedChannels.width(); ++x) {
            predictedChannels.at(x, y) = findPredictedChannel(aggregate->at(x, y), aggregate->channels()).value_or(-1);
        }
    }

    const std::vector<BoxResult>& boxes = pipeline.boxes();
    Raster<int> winners(predictedChannels.size(), -1);
    FloatMap maxScores(predictedChannels.size(), std::numeric_limits<float>::lowest());
    for (int index = 0; index < std::ssize(boxes); ++index) {
        if (!boxes[index].isEnabled) continue;
        RowResampler resampler(boxes[index].scores->scores, boxes[index].scores->crop, grid);
        const Box cells = resampler.cells();
        for (int y = cells.y0; y < cells.y1; ++y) {
            const RowResampler::InterpolatedRow row = resampler.row(y);
            for (int x = cells.x0; x < cells.x1; ++x) {
                if (predictedChannels.at(x, y) < 0) continue;
                const float score = row[(x - cells.x0) * aggregate->channels() + predictedChannels.at(x, y)];
                if (score <= maxScores.at(x, y)) continue;
                maxScores.at(x, y) = score;
                winners.at(x, y) = index;
            }
        }
    }

    std::vector<std::int64_t> pixelCounts(boxes.size());
    for (const int index : winners.pixels()) {
        if (index >= 0) ++pixelCounts[index];
    }
    for (std::int64_t& count : pixelCounts)
        count = count * pipeline.source().window.area() / predictedChannels.size().area();
    return pixelCounts;
}

}  // namespace dn
