#include "core/inference/prompt_correction.h"

#include "core/image/cropped_mask.h"
#include "core/image/mat.h"

namespace dn {
namespace {

/// Sets the connected regions of `selection` that contain one of `clicks` to `value`.
void paintClickedRegions(CroppedMask& mask, const cv::Mat& selection, std::span<const Point> clicks,
                         std::uint8_t value) {
    CroppedMask regions{mask.box, Mask(mask.box.size())};
    selection.copyTo(asMat(regions.mask));
    asMat(mask.mask).setTo(value, asMat(selectComponents(regions, clicks).mask));
}

/// Changes `initial` to `predicted` only in the connected regions of their difference that contain a click.
CroppedMask applyClickedChanges(const CroppedMask& initial, const CroppedMask& predicted, const Prompt& prompt) {
    const Box box = unite(initial.box, predicted.box);
    CroppedMask result{box, extractMask(initial, box)};
    if (box.empty()) return result;
    const cv::Mat before = asMat(result.mask) != 0;
    const cv::Mat after = asMat(extractMask(predicted, box)) != 0;
    paintClickedRegions(result, after > before, prompt.include, 255);
    paintClickedRegions(result, before > after, prompt.exclude, 0);
    return result;
}

/// Returns an empty mask if no candidate contains `click`.
CroppedMask findSmallestObjectAt(const PromptSegmenter& segmenter, Point click) {
    auto candidates = segmenter.listCandidates({.include = {click}}).candidates;
    std::erase_if(candidates,
                  [click](const MaskCandidate& candidate) { return !containsPixel(candidate.mask, click); });
    if (candidates.empty()) return {};
    return std::ranges::min(candidates, {}, [](const MaskCandidate& candidate) { return countPixels(candidate.mask); })
        .mask;
}

}  // namespace

MaskCandidate correctInitialMask(const PromptSegmenter& segmenter, const Prompt& prompt) {
    const MaskCandidates masks = segmenter.listCandidates(prompt);
    CroppedMask result = applyClickedChanges(*prompt.initialMask, masks.bestMask(), prompt);
    // A confident initial mask can outweigh a click, which then selects an object on its own.
    for (const Point click : prompt.include) {
        if (!containsPixel(result, click))
            result = applyClickedChanges(result, findSmallestObjectAt(segmenter, click), {.include = {click}});
    }
    for (const Point click : prompt.exclude) {
        if (!containsPixel(result, click)) continue;
        const Mask part = extractMask(findSmallestObjectAt(segmenter, click), result.box);
        const cv::Mat overlap = cv::min(asMat(part), asMat(result.mask));
        // Most of the mask is the object itself, not a part of it.
        if (cv::countNonZero(overlap) < countPixels(result) / 2) paintClickedRegions(result, overlap, {&click, 1}, 0);
    }
    return {std::move(result), masks.candidates.at(masks.bestIndex).score, /*isFinal=*/true};
}

}  // namespace dn
