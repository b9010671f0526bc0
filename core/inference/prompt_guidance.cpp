#include "core/inference/prompt_guidance.h"

#include "core/image/cropped_mask.h"
#include "core/image/prompt_fitting.h"
#include "core/inference/clicked_objects.h"
#include "core/inference/prompt_refinement.h"

namespace dn {
namespace {

struct CandidateMatch {
    int index = 0;
    double iou = -1;
};

CandidateMatch findClosestCandidate(const MaskCandidates& masks, const CroppedMask& target) {
    CandidateMatch match;
    for (int index = 0; index < std::ssize(masks.candidates); ++index) {
        if (const double iou = computeIou(masks.candidates[index].mask, target); iou > match.iou) match = {index, iou};
    }
    return match;
}

/// If `match` is below `minIou`, adds the guide's own mask and selects that instead.
void selectMatchOrGuideMask(MaskCandidates& masks, CandidateMatch match, double minIou, CroppedMask guideMask,
                            float score) {
    masks.bestIndex = match.iou >= minIou ? match.index : static_cast<int>(masks.candidates.size());
    if (match.iou < minIou) masks.candidates.push_back({std::move(guideMask), score, /*isFinal=*/true});
}

/// Replaces `candidate` with the result of `adjust` on its logits, if it has any.
void adjustLogits(MaskCandidate& candidate, const Prompt& prompt, const auto& adjust) {
    if (!candidate.logits) return;
    LogitMask logits = *candidate.logits;
    adjust(logits);
    MaskCandidate adjusted = makeFittedCandidate(std::move(logits), prompt, candidate.score);
    if (countPixels(adjusted.mask) > 0) candidate = std::move(adjusted);
}

/// The guide's decoder is less accurate, but its errors are independent, so it decides the cells that are in doubt.
void addDecoderVote(const EncodedImage& guide, const Prompt& prompt, MaskCandidate& candidate) {
    constexpr float voteWeight = 1.25F;
    // The decoder cannot find an object's extent from clicks, so it always gets a box.
    Prompt boxPrompt = prompt;
    boxPrompt.box = prompt.box.value_or(computeTightBounds(candidate.mask));
    if (!guide.encoding->promptSegmenter || boxPrompt.box->empty() ||
        intersect(*boxPrompt.box, guide.window) != *boxPrompt.box)
        return;
    adjustLogits(candidate, prompt, [&](LogitMask& logits) {
        logits.addVote(guide.encoding->promptSegmenter->segmentPrompt(boxPrompt), voteWeight);
    });
}

void guideBoxPrompt(const EncodedImage& guide, const Prompt& prompt, MaskCandidates& masks) {
    const float weight = guide.info.promptGuidanceWeight;
    if (weight <= 0) return;
    CroppedMask guidedMask = refineMaskWithClassMap(guide, prompt, masks.bestMask(), weight);
    // A prompt model's mask that agrees this well with the trained model is kept, since its edges are usually better.
    constexpr double sufficientIou = 0.8;
    const CandidateMatch match = findClosestCandidate(masks, guidedMask);
    if (countPixels(guidedMask) > 0) selectMatchOrGuideMask(masks, match, sufficientIou, std::move(guidedMask), weight);
}

void guideClickPrompt(const EncodedImage& guide, const Prompt& prompt, MaskCandidates& masks) {
    // The default model has not seen the user's labels, so its classes say nothing about what a click means.
    if (!guide.encoding->imageScorer || guide.info.name == defaultModelName) return;
    std::vector<ClickedObject> objects = listClickedObjects(guide, prompt.include.front());
    std::erase_if(objects, [&](const ClickedObject& object) { return !satisfiesPromptPoints(object.mask, prompt); });
    if (objects.empty()) return;
    ClickedObject& object = *std::ranges::max_element(
        objects, {}, [&](const ClickedObject& entry) { return findClosestCandidate(masks, entry.mask).iou; });
    const CandidateMatch match = findClosestCandidate(masks, object.mask);
    constexpr float maxClassLogit = 6;
    adjustLogits(masks.candidates[match.index], prompt,
                 [&](LogitMask& logits) { logits.addClamped(object.logits, maxClassLogit); });
    // The class map alone is trusted only if validation found that it improves prompts.
    const float weight = guide.info.promptGuidanceWeight;
    selectMatchOrGuideMask(masks, match, weight > 0 ? 0.5 : 0, std::move(object.mask), weight);
}

}  // namespace

void applyGuide(const EncodedImage& guide, const Prompt& prompt, MaskCandidates& masks) {
    if (prompt.box) {
        guideBoxPrompt(guide, prompt, masks);
    } else {
        guideClickPrompt(guide, prompt, masks);
    }
    addDecoderVote(guide, prompt, masks.candidates.at(masks.bestIndex));
}

}  // namespace dn
