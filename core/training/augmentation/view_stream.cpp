#include "core/training/augmentation/view_stream.h"

#include "core/domain/parallel.h"
#include "core/domain/translation.h"

namespace dn {
namespace {

constexpr int initialViewCount = 4;
/// About 4 MB each.
constexpr int maxViewCount = 64;

// The last argument of RandomStream; ranks use the values from 0, and examples -1.
constexpr int geometryStreamId = -2;
constexpr int renderingStreamId = -3;

}  // namespace

ViewStream::ViewStream(std::vector<IndexedSample> samples, const Network& network, const Recipe& recipe, int seed)
    : network_(network), recipe_(recipe), seed_(seed) {
    const int regionCount = std::ranges::max(recipe.stages, {}, &TrainingStage::regions).regions;
    pixelsPerStep_ = std::max(1, regionCount) * std::pow(recipe.regionSide, 2) / recipe.viewReuse;
    const auto order = std::ranges::to<std::vector>(std::views::iota(0, static_cast<int>(samples.size())));
    addPhase(std::move(samples), order, 0);
}

void ViewStream::addPhase(std::vector<IndexedSample> samples, std::span<const int> sampleOrder,
                          std::int64_t firstStep) {
    std::map<int, std::vector<int>> sampleIndicesByClass;
    for (const int index : sampleOrder) {
        for (const int classIndex : samples[index].classIndices) sampleIndicesByClass[classIndex].push_back(index);
    }
    // Classes that occur in the same images start at different ones, so that a large dataset is covered sooner.
    for (auto& [classIndex, indices] : sampleIndicesByClass)
        std::ranges::rotate(
            indices, indices.begin() + std::ssize(indices) * classIndex / std::ssize(network_.metadata().classes));
    phases_.push_back({std::move(samples), {std::from_range, sampleIndicesByClass}, firstStep});
}

void ViewStream::beginRefit(std::int64_t step, std::vector<IndexedSample> samples) {
    const auto previousHashes =
        std::ranges::to<std::set>(phases_.front().samples | std::views::transform(&IndexedSample::imageHash));
    std::vector<int> order;
    for (int index = 0; index < std::ssize(samples); ++index)
        order.insert(order.end(), previousHashes.contains(samples[index].imageHash) ? 1 : 2, index);
    addPhase(std::move(samples), order, step);
    std::erase_if(plans_, [step](const PlannedView& plan) { return plan.dueStep >= step; });
    encodedViews_.erase(encodedViews_.lower_bound(static_cast<int>(plans_.size())), encodedViews_.end());
}

const ViewStream::PlannedView& ViewStream::getPlan(int viewIndex) {
    while (std::ssize(plans_) <= viewIndex) {
        const PlannedView previous = plans_.empty() ? PlannedView{.indexInPhase = -1} : plans_.back();
        PlannedView plan{static_cast<std::int64_t>(static_cast<double>(previous.cumulativePixels) / pixelsPerStep_)};
        plan.phaseIndex = isRefit() && plan.dueStep >= phases_.back().firstStep ? 1 : 0;
        plan.indexInPhase = plan.phaseIndex == previous.phaseIndex ? previous.indexInPhase + 1 : 0;
        const Phase& phase = phases_[plan.phaseIndex];
        const std::size_t classCount = phase.sampleIndicesByClass.size();
        const auto& [classIndex, sampleIndices] = phase.sampleIndicesByClass[plan.indexInPhase % classCount];
        plan.anchorClass = classIndex;
        plan.sampleIndex = sampleIndices[plan.indexInPhase / classCount % sampleIndices.size()];
        RandomStream rng(seed_, std::ssize(plans_), geometryStreamId);
        plan.geometry = sampleViewGeometry(phase.samples[plan.sampleIndex].size, network_, recipe_.augmentation, rng);
        // Each view has an overhead, so tiny ones count as one region.
        const auto pixelCount =
            std::max(plan.geometry.viewSize.area(), Size{recipe_.regionSide, recipe_.regionSide}.area());
        plan.cumulativePixels = std::ssize(plans_) + 1 < initialViewCount ? 0 : previous.cumulativePixels + pixelCount;
        plans_.push_back(plan);
    }
    return plans_[viewIndex];
}

TrainingImage ViewStream::renderView(int viewIndex) const {
    const PlannedView& plan = plans_[viewIndex];
    RandomStream rng(seed_, viewIndex, renderingStreamId);
    const std::vector<IndexedSample>& samples = phases_[plan.phaseIndex].samples;
    const IndexedSample& otherSample = samples[rng.sampleIndex(samples.size())];
    return renderAugmentedView(samples[plan.sampleIndex], plan.anchorClass, otherSample, plan.geometry, network_,
                               recipe_.augmentation, rng);
}

void ViewStream::encodeViews(std::span<const int> viewIndices, const Task& task) {
    getPlan(std::ranges::max(viewIndices));
    std::vector<TrainingImage> images(viewIndices.size());
    parallelFor(static_cast<int>(images.size()), [&](int index) {
        TrainingImage& image = images[index] = renderView(viewIndices[index]);
        const PrecisionScope precision(network_.runtime());
        image.views.front() =
            network_.createView(image.cachedTile->image, image.bounds, image.bounds.size(), false, {task.stop});
    });
    for (const auto& [viewIndex, image] : std::views::zip(viewIndices, images))
        encodedViews_[viewIndex] = std::move(image);
}

bool ViewStream::advanceTo(std::int64_t step, const TrainingClock& clock, const Task& task) {
    const int previousCount = dueCount_;
    while (getPlan(dueCount_).dueStep <= step) ++dueCount_;
    if (dueCount_ == previousCount) return false;
    const int firstIndex = std::max(0, dueCount_ - maxViewCount);
    encodedViews_.erase(encodedViews_.begin(), encodedViews_.lower_bound(firstIndex));

    std::vector<int> missingIndices;
    for (int viewIndex = dueCount_ - 1; viewIndex >= std::max(firstIndex, previousCount); --viewIndex) {
        if (!encodedViews_.contains(viewIndex)) missingIndices.push_back(viewIndex);
    }
    // Each thread encodes whole views, two on average, so that a thread on a busy core can take fewer. Views that are
    // not yet due fill the last batch.
    const std::size_t batchSize = getParallelThreadCount() == 1 ? 1 : 2 * getParallelThreadCount();
    for (int viewIndex = dueCount_; missingIndices.size() % batchSize != 0; ++viewIndex)
        missingIndices.push_back(viewIndex);
    constexpr double encodingTimeFraction = 0.25;
    const double deadline = clock.computeDeadline(encodingTimeFraction);
    for (std::size_t done = 0; done < missingIndices.size() && (done == 0 || clock.elapsed() < deadline);
         done += batchSize) {
        if (previousCount == 0)
            task.reportProgress(i18n::tr("Encoding the images"), static_cast<std::int64_t>(done),
                                std::ssize(missingIndices));
        encodeViews(std::span(missingIndices).subspan(done, batchSize), task);
    }
    return true;
}

std::vector<TrainingImage> ViewStream::getViews() const {
    return {std::from_range,
            std::ranges::subrange(encodedViews_.begin(), encodedViews_.lower_bound(dueCount_)) | std::views::values};
}

std::vector<TrainingImage> ViewStream::renderFirstViews() {
    constexpr int viewCount = 8;
    getPlan(viewCount - 1);
    std::vector<TrainingImage> images(viewCount);
    parallelFor(viewCount, [&](int viewIndex) { images[viewIndex] = renderView(viewIndex); });
    return images;
}

}  // namespace dn
