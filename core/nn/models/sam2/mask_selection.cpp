#include "core/nn/models/sam2/mask_selection.h"

#include <cmath>
#include <ranges>

#include "core/image/prompt_fitting.h"

namespace dn::sam2 {
namespace {

/// The predicted IoU is that of all components, so it overrates a mask of which the click selects only a fragment.
void keepClickedComponent(ScoredLogits& scored, const Prompt& prompt) {
    constexpr float removalPenalty = 0.5F;
    const int initialCount = std::max(1, scored.mask.countPositiveCells());
    scored.mask.keepComponentsAt(prompt.include);
    const float removedFraction =
        1 - static_cast<float>(scored.mask.countPositiveCells()) / static_cast<float>(initialCount);
    scored.predictedIou *= 1 - removalPenalty * removedFraction;
}

/// Averages the masks, weighted by the softmax of their ranks. Where they are about equally good, their errors cancel.
ScoredLogits averageMasks(std::span<const ScoredLogits> masks, const Prompt& prompt) {
    constexpr double temperature = 0.05;
    constexpr double firstMaskBonus = 0.1;
    constexpr double minRank = -10;  // Keeps the weights from underflowing if many clicks are violated.
    ScoredLogits mean = masks.front();
    double weightSum = 0;
    for (const auto& [index, scored] : std::views::enumerate(masks)) {
        const auto& [mask, predictedIou] = scored;
        const double rank =
            std::max(predictedIou + computePromptAgreement(mask, prompt) + (index == 0 ? firstMaskBonus : 0), minRank);
        const double weight = std::exp(rank / temperature);
        weightSum += weight;
        const auto fraction = static_cast<float>(weight / weightSum);
        mean.mask.blendWith(mask, fraction);
        mean.predictedIou = std::lerp(mean.predictedIou, predictedIou, fraction);
    }
    return mean;
}

}  // namespace

std::vector<ScoredLogits> rankMasks(std::vector<ScoredLogits> masks, const Prompt& prompt) {
    // For a single click the masks are different objects, which must not be mixed, and the first is not trained.
    if (isSingleClick(prompt)) {
        masks.erase(masks.begin());
        for (ScoredLogits& scored : masks) keepClickedComponent(scored, prompt);
        std::ranges::stable_sort(masks, std::greater(), &ScoredLogits::predictedIou);
    } else {
        masks.front() = averageMasks(masks, prompt);
    }
    return masks;
}

}  // namespace dn::sam2
