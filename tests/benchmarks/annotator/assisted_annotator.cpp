#include "tests/benchmarks/annotator/assisted_annotator.h"

#include <chrono>
#include <cmath>
#include <ranges>

#include "core/image/cropped_mask.h"

namespace dn::bench {
namespace {

/// As in the GUI.
constexpr std::size_t maxExampleImages = 5;

std::int64_t countTruthPixels(const TargetObject* object) { return countPixels(object->truth); }

std::int64_t countCommonPixels(const CroppedMask& first, const CroppedMask& second) {
    const double iou = computeIou(first, second);
    return std::llround(iou / (1 + iou) * static_cast<double>(countPixels(first) + countPixels(second)));
}

}  // namespace

void AssistedAnnotator::labelImage(const TargetImage& target) {
    unlabeledObjects_ = target.objects | std::views::transform([](const TargetObject& object) { return &object; }) |
                        std::ranges::to<std::vector>();
    examples_.emplace(examples_.begin());
    if (!scale_ && !target.objects.empty()) startSearch(target);
    if (scale_) {
        examples_.front().features = model_->computeFeatures(target.image, *scale_, {});
        updateProposals();
        // The first image has few examples, so it starts with small batches.
        constexpr auto batchSizes = std::to_array<std::size_t>({10, 20, SIZE_MAX, SIZE_MAX, SIZE_MAX});
        for (const std::size_t batchSize : std::span(batchSizes).subspan(examples_.size() == 1 ? 0 : 2)) {
            adjustThreshold(false);
            const std::vector<const TargetObject*> batch = selectPromptBatch(batchSize);
            if (batch.empty()) break;
            promptObjects(batch);
            updateProposals();
        }
        adjustThreshold(true);
        acceptProposals();
        promptObjects(std::vector(unlabeledObjects_));
    }
    ++log_.actionCounts["approve"];
    examples_.front().isComplete = true;
    if (!scale_) examples_.clear();
}

void AssistedAnnotator::selectTool(Tool tool) {
    log_.actionCounts["tool key"] += std::exchange(tool_, tool) == tool ? 0 : 1;
}

void AssistedAnnotator::promptObjects(std::span<const TargetObject* const> objects) {
    for (const TargetObject* object : objects) {
        selectTool(Tool::prompt);
        log_.recordPrompt(*object);
        examples_.front().labels.push_back({object->classId, object->promptedMask});
        std::erase(unlabeledObjects_, object);
    }
}

/// Prompts three objects of median size, and turns the search on.
void AssistedAnnotator::startSearch(const TargetImage& target) {
    std::vector<const TargetObject*> objects = unlabeledObjects_;
    std::ranges::stable_sort(objects, {}, countTruthPixels);
    const std::size_t count = std::min(3UZ, target.objects.size());
    promptObjects(std::span(objects).subspan((objects.size() - count) / 2, count));
    scale_ = model_->selectObjectScale(examples_.front().labels, std::nullopt);
    ++log_.actionCounts["Find Similar"];
    tool_ = Tool::accept;
}

void AssistedAnnotator::updateProposals() {
    const auto start = std::chrono::steady_clock::now();
    const auto edited = std::span(examples_).subspan(examples_.front().labels.empty() ? 1 : 0);
    finder_ = model_->fitObjectFinder(edited.first(std::min(edited.size(), maxExampleImages)), finder_.get(), {});
    std::vector<SimilarObject> objects = finder_->findObjects(examples_.front(), {});
    updateSeconds_.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    if (examples_.size() > maxExampleImages) examples_.pop_back();

    proposals_.clear();
    for (SimilarObject& object : objects) {
        JudgedProposal& proposal = proposals_.emplace_back(std::move(object));
        const CroppedMask& mask = proposal.object.mask;
        std::int64_t coveredArea = 0;
        for (const TargetObject* target : unlabeledObjects_) {
            if (intersect(mask.box, target->truth.box).empty()) continue;
            const std::int64_t commonArea = countCommonPixels(mask, target->truth);
            coveredArea += commonArea;
            if (2 * commonArea > countPixels(target->truth)) proposal.containedObjects.push_back(target);
            if (target->classId == proposal.object.classId && computeIou(mask, target->truth) >= targetIou)
                proposal.match = target;
        }
        proposal.coversObject = 2 * coveredArea > countPixels(mask);
    }
}

std::vector<const TargetObject*> AssistedAnnotator::listMissedObjects(float threshold) const {
    std::vector<const TargetObject*> objects = unlabeledObjects_;
    for (const JudgedProposal& proposal : proposals_) {
        if (proposal.object.score >= threshold) std::erase(objects, proposal.match);
    }
    return objects;
}

/// Of several objects that one proposal merges, the largest is left out: the remainder may then be a good proposal.
std::vector<const TargetObject*> AssistedAnnotator::selectPromptBatch(std::size_t maxCount) const {
    std::vector<const TargetObject*> objects = listMissedObjects(threshold_);
    for (const JudgedProposal& proposal : proposals_) {
        if (proposal.object.score >= threshold_ && proposal.containedObjects.size() > 1)
            std::erase(objects, std::ranges::max(proposal.containedObjects, {}, countTruthPixels));
    }
    objects.resize(std::min(objects.size(), maxCount));
    return objects;
}

/// Moves the slider if that is expected to save more than the move costs. Before the final acceptance, a poor proposal
/// that covers an object costs nothing.
void AssistedAnnotator::adjustThreshold(bool isFinal) {
    constexpr int actionsPerPrompt = 3;
    constexpr int stepCount = 20;
    const auto estimateCost = [&](float threshold) {
        const auto wrongCount = std::ranges::count_if(proposals_, [&](const JudgedProposal& proposal) {
            return proposal.object.score >= threshold && proposal.match == nullptr &&
                   (isFinal || !proposal.coversObject);
        });
        return actionsPerPrompt * std::ssize(listMissedObjects(threshold)) + wrongCount;
    };
    const auto thresholds = std::views::iota(1, stepCount) |
                            std::views::transform([](int step) { return static_cast<float>(step) / stepCount; });
    const float bestThreshold = std::ranges::min(thresholds, {}, estimateCost);
    if (estimateCost(bestThreshold) + 1 >= estimateCost(threshold_)) return;
    threshold_ = bestThreshold;
    ++log_.actionCounts["slider"];
}

void AssistedAnnotator::acceptProposals() {
    if (listMissedObjects(threshold_).size() == unlabeledObjects_.size()) return;
    ++log_.actionCounts["accept all"];
    int wrongCount = 0;
    for (const auto& [object, match, coversObject, containedObjects] : proposals_) {
        if (object.score < threshold_) continue;
        if (match == nullptr) {
            ++wrongCount;
            continue;
        }
        log_.recordLabel(*match, object.mask);
        examples_.front().labels.push_back({object.classId, object.mask});
        std::erase(unlabeledObjects_, match);
    }
    if (wrongCount == 0) return;
    selectTool(Tool::select);
    log_.actionCounts["click on a wrong object"] += wrongCount;
    ++log_.actionCounts["Delete"];
}

}  // namespace dn::bench
