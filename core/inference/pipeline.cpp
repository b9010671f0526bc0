#include "core/inference/pipeline.h"

#include <algorithm>
#include <utility>

#include "core/domain/tr.h"
#include "core/image/resample.h"
#include "core/inference/aggregator.h"
#include "core/inference/probabilities.h"

namespace dn {

Size computeWorkingSize(Size windowSize, int channels) {
    constexpr std::int64_t maxValueCount = 16'000'000;
    return shrinkToArea(windowSize, std::min(maxWindowPixels, maxValueCount / std::max(channels, 1)));
}

void validateEnsemblePartner(const ModelInfo& model, const ModelInfo& partner) {
    if (!partner.canScoreImage) throw Error(i18n::tr("the partner model {} has no whole-image branch", partner.name));
    if (!std::ranges::equal(model.classes, partner.classes, isSameClassName, &ClassInfo::name, &ClassInfo::name)) {
        throw Error(i18n::tr("the classes of the partner model {} differ from those of {}", partner.name, model.name));
    }
}

Pipeline::Pipeline(EncodedImage source, SegmentOptions options)
    : source_(std::move(source)),
      options_(std::move(options)),
      mapSize_(computeWorkingSize(source_.window.size(), static_cast<int>(source_.info.classes.size()))) {}

void Pipeline::setEnsemblePartner(EncodedImage partner) {
    validateEnsemblePartner(source_.info, partner.info);
    partner_ = std::move(partner);
    invalidateBranch(Branch::image);
}

void Pipeline::setOptions(const SegmentOptions& options) {
    const SegmentOptions previous = std::exchange(options_, options);
    const bool proposalOptionsChanged = previous.boxes != options.boxes || previous.proposals != options.proposals ||
                                        previous.edgeModel != options.edgeModel ||
                                        previous.minBoxSide != options.minBoxSide;
    if (proposalOptionsChanged) proposals_.reset();
    if (proposalOptionsChanged || previous.aggregation != options.aggregation) invalidateBranch(Branch::boxes);
    if (previous.boxWeight != options.boxWeight || previous.ensemble != options.ensemble)
        invalidateBranch(Branch::ensemble);
    if (previous.crfOptions != options.crfOptions)
        std::erase_if(stageCache_, [](const auto& entry) { return entry.first.crf; });
}

void Pipeline::setEdits(const BoxEdits& edits) {
    if (std::exchange(edits_, edits) != edits) invalidateBranch(Branch::boxes);
}

void Pipeline::invalidateBranch(Branch branch) {
    std::erase_if(stageCache_, [branch](const auto& entry) {
        return entry.first.branch == branch || entry.first.branch == Branch::ensemble;
    });
}

bool Pipeline::hasBranch(Branch branch) const {
    if (branch == Branch::boxes) return source_.info.canScoreBoxes;
    return branch == Branch::ensemble || partner_ || source_.info.canScoreImage;
}

const ImageScorer& Pipeline::getImageScorer() const { return *(partner_ ? *partner_ : source_).encoding->imageScorer; }

float Pipeline::boxWeight() const {
    if (!hasBranch(Branch::image)) return 1;
    if (!hasBranch(Branch::boxes)) return 0;
    if (options_.boxWeight >= 0) return static_cast<float>(options_.boxWeight);
    return partner_ ? 0.5F : source_.info.boxWeight;
}

Stage Pipeline::resolveStage(Stage stage) const {
    if (stage.branch == Branch::ensemble && boxWeight() <= 0) return {Branch::image, stage.crf};
    if (stage.branch == Branch::ensemble && boxWeight() >= 1) return {Branch::boxes, stage.crf};
    return stage;
}

Stage Pipeline::finalStage() const {
    return {options_.branch, options_.crf && (source_.info.benefitsFromCrf || options_.forceCrf)};
}

std::vector<Stage> Pipeline::stages() const {
    std::vector<Stage> result;
    for (const Branch branch : {Branch::boxes, Branch::image, Branch::ensemble}) {
        if (branch == Branch::ensemble ? hasBranch(Branch::boxes) && hasBranch(Branch::image) : hasBranch(branch)) {
            result.insert(result.end(), {{branch, false}, {branch, true}});
        }
    }
    return result;
}

std::shared_ptr<const ScoreMap> Pipeline::findCachedProbabilities(Stage stage) const {
    const auto found = stageCache_.find(resolveStage(stage));
    return found == stageCache_.end() ? nullptr : found->second.probabilities;
}

std::shared_ptr<const ScoreMap> Pipeline::computeProbabilities(Stage stage, const Task& task) {
    if (auto map = findCachedProbabilities(stage)) return map;
    stage = resolveStage(stage);
    if (!hasBranch(stage.branch)) {
        throw Error(stage.branch == Branch::boxes
                        ? i18n::tr("the model {} has no per-box branch", source_.info.name)
                        : i18n::tr("the model {} has no whole-image branch", source_.info.name));
    }
    task.throwIfStopped();
    auto map = std::make_shared<const ScoreMap>(computeStage(stage, task));
    stageCache_[stage] = {map};
    return map;
}

const LabelMap& Pipeline::getCoarseLabels(Stage stage, const Task& task) {
    const auto map = computeProbabilities(stage, task);
    auto& cached = stageCache_.at(resolveStage(stage)).classes;
    if (!cached) cached = std::make_shared<const LabelMap>(computeArgmaxLabels(*map, classes()));
    return *cached;
}

LabelMap Pipeline::computeLabels(Stage stage, const Task& task) {
    const LabelMap& coarse = getCoarseLabels(stage, task);
    return upsampleLabels(coarse, *findCachedProbabilities(stage), classes(), source_.window.size());
}

std::vector<ObjectSeed> Pipeline::computeObjectSeeds(Stage stage, const Task& task) {
    if (!source_.info.isTrainedOnInstances || !hasBranch(Branch::boxes)) return {};
    updateBoxes();
    const auto findProposalMask = [this](const BoxResult& result) -> const Mask* {
        const bool hasMask = result.objectness && !(*proposals_)[result.id].mask.empty();
        return hasMask ? &(*proposals_)[result.id].mask : nullptr;
    };
    if (!std::ranges::all_of(boxes_, findProposalMask)) computeProbabilities({Branch::boxes}, task);
    std::vector<ObjectCandidate> candidates;
    for (const BoxResult& result : boxes_) {
        // A manually placed box has no objectness score and is treated as certain (1).
        if (result.isEnabled)
            candidates.push_back(
                {result.box, result.objectness.value_or(1), findProposalMask(result), result.objectLogits.get()});
    }
    return selectObjectSeeds(std::move(candidates), getCoarseLabels(stage, task), source_.window,
                             findBackgroundId(classes()));
}

ScoreMap Pipeline::computeStage(Stage stage, const Task& task) {
    if (auto map = computeOnDevice(stage, task)) return std::move(*map);
    if (stage.crf) {
        const auto unary = computeProbabilities({stage.branch}, task);
        return runDenseCrf(resampleImage(*source_.image, source_.window, mapSize_), *unary, options_.crfOptions, task);
    }
    if (stage.branch == Branch::boxes) return softmax(aggregateBoxes(task));
    const auto computeImageScores = [this] { return resizeScores(getImageScorer().scoreImage(), mapSize_); };
    if (stage.branch == Branch::image) return softmax(computeImageScores());
    if (options_.ensemble == EnsembleRule::product)
        return computeProductEnsemble(aggregateBoxes(task), computeImageScores());
    const auto boxProbabilities = computeProbabilities({Branch::boxes}, task);
    return computeMeanEnsemble(*boxProbabilities, *computeProbabilities({Branch::image}, task), boxWeight());
}

void Pipeline::updateBoxes() {
    if (!proposals_) proposals_ = proposeBoxes(source_, options_);
    boxes_ = applyBoxEdits(*proposals_, edits_, boxes_);
}

ScoreMap Pipeline::aggregateBoxes(const Task& task) {
    updateBoxes();
    const int channels = static_cast<int>(classes().size());
    Aggregator aggregator(source_.window, mapSize_, channels, options_.aggregation);
    // Large batches suit a GPU; on the CPU, small batches bound memory use and cancellation latency.
    const std::ptrdiff_t batchSize =
        std::max(1, (source_.info.device.starts_with("cuda") ? 64 : 10) * 32 / std::max(channels, 32));
    const std::ptrdiff_t total = std::ssize(boxes_);
    for (std::ptrdiff_t done = 0; done < total; done += batchSize) {
        const auto batch = std::span(boxes_).subspan(done, std::min(batchSize, total - done));
        // Aggregating cached scores is too fast to need a progress report or a cancellation check.
        if (!std::ranges::all_of(batch, [](const BoxResult& result) { return result.scores != nullptr; })) {
            task.reportProgress(i18n::tr("Scoring boxes"), done, total);
        }
        scoreAndAggregate(aggregator, batch, task.withoutProgress());
    }
    return std::move(aggregator).finish();
}

void Pipeline::scoreAndAggregate(Aggregator& aggregator, std::span<BoxResult> batch, const Task& task) {
    std::vector<Box> unscored;
    for (const BoxResult& result : batch) {
        if (!result.scores) unscored.push_back(result.box);
    }
    std::vector<BoxScores> newScores;
    if (!unscored.empty()) newScores = source_.encoding->boxScorer->scoreBoxes(unscored, task);

    std::vector<const BoxScores*> enabledScores;
    auto next = newScores.begin();
    for (BoxResult& result : batch) {
        if (!result.scores && cacheBoxScores_) result.scores = std::make_shared<const BoxScores>(std::move(*next++));
        const BoxScores* scores = result.scores ? result.scores.get() : &*next++;
        if (!result.objectLogits && !scores->objectLogits.empty())
            result.objectLogits = std::make_shared<const FloatMap>(scores->objectLogits);
        if (result.isEnabled) enabledScores.push_back(scores);
    }
    aggregator.add(enabledScores);
}

}  // namespace dn
