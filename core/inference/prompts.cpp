#include <ranges>

#include "core/domain/prompt_bounds.h"
#include "core/domain/tr.h"
#include "core/image/cropped_mask.h"
#include "core/inference/edge_refinement.h"
#include "core/inference/encoded_image.h"
#include "core/inference/prompt_correction.h"
#include "core/inference/prompt_guidance.h"
#include "core/inference/prompt_refinement.h"

namespace dn {
namespace {

void requirePromptSupport(const ModelInfo& info) {
    if (!info.supportsPrompts) throw Error(i18n::tr("the model {} does not support prompts", info.name));
}

/// A segmentation model's own prompt role, refined with that model's class map.
class ClassGuidedSegmenter : public PromptSegmenter {
public:
    explicit ClassGuidedSegmenter(EncodedImage source) : source_(std::move(source)) {}

    CroppedMask segmentPrompt(const Prompt& prompt) const override {
        return refineMaskWithClassMap(source_, prompt, source_.encoding->promptSegmenter->segmentPrompt(prompt),
                                      source_.info.promptGuidanceWeight);
    }

private:
    EncodedImage source_;
};

class PromptModelAdapter : public PromptModel {
public:
    explicit PromptModelAdapter(std::shared_ptr<const Model> model)
        : model_(std::move(model)), info_{model_->info().name, model_->info().scale, model_->info().decodeOptions} {}

    const PromptModelInfo& info() const override { return info_; }

    std::shared_ptr<const PromptSegmenter> encode(std::shared_ptr<const Image> image, const Box& window,
                                                  const Task& task) const override {
        return std::make_shared<ClassGuidedSegmenter>(encodeWindow(*model_, std::move(image), window, task));
    }

private:
    std::shared_ptr<const Model> model_;
    PromptModelInfo info_;
};

void validateAndClipPrompt(Prompt& prompt, Size imageSize) {
    if (!prompt.box && prompt.include.empty()) throw Error(i18n::tr("a prompt needs a box or an included point"));
    const Box bounds = Box::fromSize(imageSize);
    if (prompt.box) {
        const Box requestedBox = *prompt.box;
        prompt.box = intersect(requestedBox, bounds);
        if (prompt.box->empty()) {
            throw Error(i18n::tr("the box {},{},{},{} is empty, or outside the image of {}x{}", requestedBox.x0,
                                 requestedBox.y0, requestedBox.x1, requestedBox.y1, bounds.x1, bounds.y1));
        }
    }
    for (const auto* points : {&prompt.include, &prompt.exclude}) {
        for (const Point point : *points) {
            if (bounds.contains(point)) continue;
            throw Error(
                i18n::tr("the point {},{} is outside the image of {}x{}", point.x, point.y, bounds.x1, bounds.y1));
        }
    }
}

/// Of nearly equal candidates it keeps the best or the earliest, and it drops empty ones unless they are the best.
MaskCandidates sortAndDeduplicate(MaskCandidates masks) {
    constexpr double duplicateIou = 0.9;
    auto& candidates = masks.candidates;
    if (candidates.size() == 1) return masks;
    std::swap(candidates.front(), candidates.at(masks.bestIndex));
    std::vector<std::pair<std::int64_t, MaskCandidate>> distinct;
    for (MaskCandidate& candidate : candidates) {
        const std::int64_t area = countPixels(candidate.mask);
        const auto isDuplicate = [&](const auto& entry) {
            return computeIou(entry.second.mask, candidate.mask) > duplicateIou;
        };
        if (distinct.empty() || (area > 0 && std::ranges::none_of(distinct, isDuplicate)))
            distinct.emplace_back(area, std::move(candidate));
    }
    const auto getArea = [](const auto& entry) { return entry.first; };
    const std::int64_t bestArea = distinct.front().first;
    std::ranges::stable_sort(distinct, {}, getArea);
    return {distinct | std::views::values | std::views::as_rvalue | std::ranges::to<std::vector>(),
            static_cast<int>(std::ranges::find(distinct, bestArea, getArea) - distinct.begin())};
}

}  // namespace

std::shared_ptr<const PromptModel> createPromptModel(std::shared_ptr<const Model> model) {
    requirePromptSupport(model->info());
    return std::make_shared<PromptModelAdapter>(std::move(model));
}

PromptEncoding encodeWindow(const PromptModel& model, std::shared_ptr<const Image> image, const Box& window,
                            const Task& task) {
    auto segmenter = model.encode(image, window, task);
    return {std::move(segmenter), std::move(image), window};
}

Box selectPromptWindow(const WorkingScale& scale, Size imageSize, const Prompt& prompt, const Box& visibleRegion) {
    const Box imageBounds = Box::fromSize(imageSize);
    const Box promptBounds = intersect(computePromptBounds(prompt), imageBounds);
    if (promptBounds.empty()) return imageBounds;

    const Tiling tiling(imageSize, scale);
    const Box tile = tiling.getWindow(tiling.findTileIndex(promptBounds.center()));
    const bool fitsTile = intersect(promptBounds, tile) == promptBounds;
    if (tiling.count() > 1 && fitsTile) return tile;
    const Box requiredRegion =
        tiling.count() > 1 ? promptBounds : unite(promptBounds, intersect(visibleRegion, imageBounds));
    if (tiling.count() == 1 && (visibleRegion.empty() || scale.zoom > 0)) return imageBounds;

    // Window sides double and positions snap to a quarter of the side, so that a small pan reuses the same encoding.
    constexpr int minSide = 448;
    int side = minSide;
    while (side * 3 < requiredRegion.longerSide() * 4) side *= 2;
    const auto alignStart = [side](int position, int length) {
        return std::min(position / (side / 4) * (side / 4), length - side);
    };
    const Box window = intersect(Box::fromSize({side, side})
                                     .translated(alignStart(requiredRegion.x0, imageSize.width),
                                                 alignStart(requiredRegion.y0, imageSize.height)),
                                 imageBounds);
    return window.area() * 2 < imageBounds.area() ? window : imageBounds;
}

MaskCandidates listPromptCandidates(const PromptEncoding& source, Prompt prompt, const EncodedImage* guide) {
    if (prompt.initialMask) {
        if (prompt.include.empty() && prompt.exclude.empty()) return {{{.mask = *prompt.initialMask, .isFinal = true}}};
        prompt.box = unite(computeTightBounds(*prompt.initialMask), computeBoundingBox(prompt.include));
    }
    validateAndClipPrompt(prompt, source.image->size());
    if (prompt.initialMask) return {{correctInitialMask(*source.segmenter, prompt)}};
    MaskCandidates masks = source.segmenter->listCandidates(prompt);
    if (guide != nullptr) applyGuide(*guide, prompt, masks);
    return sortAndDeduplicate(std::move(masks));
}

CroppedMask refinePromptedObject(const PromptEncoding& source, Prompt prompt, const MaskCandidate& candidate,
                                 const Task& task) {
    if (candidate.isFinal || prompt.initialMask) return candidate.mask;
    validateAndClipPrompt(prompt, source.image->size());
    const auto [mask, cellSide] = source.segmenter->refineMask(prompt, candidate, task);
    CroppedMask refined = refineMaskEdges(*source.image, mask, cellSide, task);
    if (refined.mask == mask.mask) return mask;
    if (isSingleClick(prompt)) refined = selectComponents(refined, prompt.include);
    // The CRF erases an object that has the colors of its surroundings.
    constexpr double minRetainedIou = 0.5;
    return satisfiesPromptPoints(refined, prompt) && computeIou(refined, mask) > minRetainedIou ? refined : mask;
}

CroppedMask segmentPromptedObject(const PromptEncoding& source, Prompt prompt) {
    return listPromptCandidates(source, std::move(prompt)).bestMask();
}

CroppedMask segmentPromptedObject(const EncodedImage& source, Prompt prompt) {
    requirePromptSupport(source.info);
    return segmentPromptedObject(
        PromptEncoding{std::make_shared<ClassGuidedSegmenter>(source), source.image, source.window}, std::move(prompt));
}

}  // namespace dn
