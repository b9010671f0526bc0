#pragma once

#include <atomic>
#include <functional>

#include "core/domain/model.h"

namespace dn::test {

/// A PromptModel for makeFakeScene(). Its candidates are rectangles around the prompted object, none of which equals
/// FakeModel's mask. For a prompt with an initial mask, it adds or removes a small square at each point.
/// Refinement removes the top row of a mask.
class FakePromptModel : public PromptModel {
public:
    struct CallTracker {
        std::atomic<int> encodeCount = 0;
        std::atomic<int> promptCount = 0;

        /// Hooks that are called on entry, so that a test can block or throw.
        std::function<void(const Image&, const Task&)> beforeEncode;
        std::function<void(const Prompt&)> beforePrompt;
        std::function<void(const Task&)> beforeRefinement;
    };

    static constexpr int partIndex = 0;
    static constexpr int wholeIndex = 1;  ///< The best candidate.
    static constexpr int groupIndex = 2;

    static Box computeCandidateBox(const Box& objectBox, int candidateIndex);

    const PromptModelInfo& info() const override { return info_; }
    std::shared_ptr<const PromptSegmenter> encode(std::shared_ptr<const Image> image, const Box& window,
                                                  const Task& task) const override;

    PromptModelInfo& mutableInfo() { return info_; }
    CallTracker& calls() const { return *calls_; }

private:
    PromptModelInfo info_{.name = "fake-sam"};
    std::shared_ptr<CallTracker> calls_ = std::make_shared<CallTracker>();
};

}  // namespace dn::test
