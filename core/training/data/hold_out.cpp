#include "core/training/data/hold_out.h"

#include <cmath>
#include <map>

#include "core/training/data/image_groups.h"

namespace dn {
namespace {

struct ImageGroup {
    std::vector<int> sampleIndices;
    std::map<int, int> imageCountByClass;
    bool isSelected = false;
};

std::vector<ImageGroup> listUnseenGroups(std::span<const IndexedSample> samples, const TrainingHistory& history) {
    std::vector<ImageGroup> groups;
    for (std::vector<int>& indices : groupSimilarImages(samples)) {
        const auto isSeen = [&](int index) { return history.imageHashes.contains(samples[index].imageHash); };
        if (std::ranges::any_of(indices, isSeen)) continue;
        ImageGroup& group = groups.emplace_back(std::move(indices));
        for (const int index : group.sampleIndices) {
            for (const int classIndex : samples[index].classIndices) ++group.imageCountByClass[classIndex];
        }
    }
    return groups;
}

/// Returns the selected groups' sample indices, those that cover the classes first.
std::vector<int> selectHeldOutImages(std::span<const IndexedSample> samples, std::size_t classCount, double fraction,
                                     const TrainingHistory& history) {
    std::vector<ImageGroup> groups = listUnseenGroups(samples, history);
    const std::vector<int> imageCounts = countImagesByClass(samples, classCount);
    std::vector<int> heldOutCounts(classCount);
    std::vector<int> selectedIndices;
    const auto trySelect = [&](ImageGroup& group, double maxFraction) {
        const auto exceedsLimit = [&](const std::pair<const int, int>& entry) {
            const int imageCount = imageCounts[entry.first];
            return heldOutCounts[entry.first] + entry.second >
                   std::min<double>(std::ceil(maxFraction * imageCount), std::floor(imageCount / 2.0));
        };
        if (group.isSelected || std::ranges::any_of(group.imageCountByClass, exceedsLimit)) return;
        group.isSelected = true;
        for (const auto& [classIndex, count] : group.imageCountByClass) heldOutCounts[classIndex] += count;
        selectedIndices.append_range(group.sampleIndices);
    };

    auto classOrder = std::ranges::to<std::vector>(std::views::iota(std::size_t{0}, classCount));
    std::ranges::stable_sort(classOrder, {}, [&](std::size_t classIndex) { return imageCounts[classIndex]; });
    for (const std::size_t classIndex : classOrder) {
        for (ImageGroup& group : groups) {
            if (heldOutCounts[classIndex] > 0) break;
            if (group.imageCountByClass.contains(static_cast<int>(classIndex))) trySelect(group, 0.5);
        }
    }
    const auto targetCount = std::min<std::size_t>(maxValidationCount, std::lround(fraction * samples.size()));
    for (ImageGroup& group : groups) {
        if (selectedIndices.size() + group.sampleIndices.size() <= targetCount) trySelect(group, fraction);
    }
    return selectedIndices;
}

/// Returns the band in which the most foreground classes have about a third of their pixels, or -1 if every band would
/// validate no foreground or take most of a class.
int selectHeldOutBand(std::span<const IndexedSample> samples, const ClassTable& classes) {
    std::map<int, ClassArea> totals;
    for (const IndexedSample& sample : samples) {
        for (const ClassArea& entry : sample.classAreas) {
            ClassArea& total = totals[entry.classIndex];
            total.area += entry.area;
            std::ranges::transform(total.bandAreas, entry.bandAreas, total.bandAreas.begin(), std::plus());
        }
    }
    int bestBand = -1;
    double bestCoverage = 0;
    for (int bandIndex = 0; bandIndex < bandCount; ++bandIndex) {
        double coverage = 0;
        for (const auto& [classIndex, total] : totals) {
            const double fraction =
                static_cast<double>(total.bandAreas.at(bandIndex)) / static_cast<double>(total.area);
            if (fraction > 0.6) coverage = -std::numeric_limits<double>::infinity();
            if (classIndex != findBackgroundIndex(classes) && fraction > 0.1)
                coverage += 1 - std::abs(fraction - 1.0 / 3);
        }
        if (coverage <= bestCoverage) continue;
        bestCoverage = coverage;
        bestBand = bandIndex;
    }
    return bestBand;
}

}  // namespace

HoldOut holdOutSamples(const std::vector<IndexedSample>& samples, const ClassTable& classes, double fraction,
                       const TrainingHistory& history) {
    if (fraction == 0) return {samples};
    const auto hasForeground = [background = findBackgroundIndex(classes)](const IndexedSample& sample) {
        return std::ranges::any_of(sample.classIndices, [&](int classIndex) { return classIndex != background; });
    };
    HoldOut result;
    std::vector<bool> isHeldOut(samples.size());
    for (const int index : selectHeldOutImages(samples, classes.size(), fraction, history)) {
        isHeldOut[index] = true;
        result.validation.push_back(samples[index]);
    }
    // A background-only validation set would favor the model that predicts the least foreground.
    if (std::ranges::any_of(result.validation, hasForeground)) {
        for (std::size_t index = 0; index < samples.size(); ++index) {
            if (!isHeldOut[index]) result.training.push_back(samples[index]);
        }
        return result;
    }

    const bool hasSeenImages = std::ranges::any_of(
        samples, [&](const IndexedSample& sample) { return history.imageHashes.contains(sample.imageHash); });
    result = {.bandIndex = hasSeenImages ? history.heldOutBand : selectHeldOutBand(samples, classes)};
    if (result.bandIndex < 0) return {samples};
    for (const IndexedSample& sample : samples) {
        for (const bool isInside : {false, true}) {
            IndexedSample restricted = restrictToBand(sample, result.bandIndex, isInside);
            if (!restricted.classIndices.empty())
                (isInside ? result.validation : result.training).push_back(std::move(restricted));
        }
    }
    return result;
}

}  // namespace dn
