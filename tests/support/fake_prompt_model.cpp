#include "tests/support/fake_prompt_model.h"

#include <algorithm>
#include <array>

#include "tests/support/fake_model.h"

namespace dn::test {
namespace {

Box expandBox(const Box& box, int margin) {
    return {box.x0 - margin, box.y0 - margin, box.x1 + margin, box.y1 + margin};
}

class FakeSegmenter : public PromptSegmenter {
public:
    FakeSegmenter(const Box& imageBounds, std::shared_ptr<FakePromptModel::CallTracker> calls)
        : imageBounds_(imageBounds), calls_(std::move(calls)) {}

    CroppedMask segmentPrompt(const Prompt& prompt) const override { return listCandidates(prompt).bestMask(); }

    MaskCandidates listCandidates(const Prompt& prompt) const override {
        if (calls_->beforePrompt) calls_->beforePrompt(prompt);
        ++calls_->promptCount;
        if (prompt.initialMask) return {{{correctMask(prompt)}}};
        const Point seed = prompt.box ? prompt.box->center() : prompt.include.front();
        for (const Box& objectBox : {fakeRedBox, fakeGreenBox, fakeBlueBox}) {
            if (!objectBox.contains(seed)) continue;
            MaskCandidates result{.bestIndex = FakePromptModel::wholeIndex};
            for (const float score : {0.5F, 0.9F, 0.25F}) {
                const auto index = static_cast<int>(result.candidates.size());
                const Box box = intersect(FakePromptModel::computeCandidateBox(objectBox, index), imageBounds_);
                result.candidates.push_back({{box, Mask(box.size(), 255)}, score});
            }
            return result;
        }
        return {{MaskCandidate{}}};
    }

    RefinedMask refineMask(const Prompt& /*prompt*/, const MaskCandidate& candidate, const Task& task) const override {
        if (calls_->beforeRefinement) calls_->beforeRefinement(task);
        CroppedMask refinedMask = candidate.mask;
        std::fill_n(refinedMask.mask.data(), refinedMask.mask.width(), 0);
        return {std::move(refinedMask)};
    }

private:
    CroppedMask correctMask(const Prompt& prompt) const {
        Mask mask(imageBounds_.size());
        mask.paste(prompt.initialMask->mask, {prompt.initialMask->box.x0, prompt.initialMask->box.y0});
        const auto fillSquare = [&](Point center, std::uint8_t value) {
            const Box square = intersect(expandBox({center.x, center.y, center.x + 1, center.y + 1}, 4), imageBounds_);
            mask.paste(Mask(square.size(), value), {square.x0, square.y0});
        };
        for (const Point point : prompt.include) fillSquare(point, 255);
        for (const Point point : prompt.exclude) fillSquare(point, 0);
        return {imageBounds_, std::move(mask)};
    }

    Box imageBounds_;
    std::shared_ptr<FakePromptModel::CallTracker> calls_;
};

}  // namespace

Box FakePromptModel::computeCandidateBox(const Box& objectBox, int candidateIndex) {
    return expandBox(objectBox, std::array{-8, -2, 4}.at(candidateIndex));
}

std::shared_ptr<const PromptSegmenter> FakePromptModel::encode(std::shared_ptr<const Image> image,
                                                               const Box& /*window*/, const Task& task) const {
    if (calls_->beforeEncode) calls_->beforeEncode(*image, task);
    task.throwIfStopped();
    ++calls_->encodeCount;
    return std::make_shared<FakeSegmenter>(image->bounds(), calls_);
}

}  // namespace dn::test
