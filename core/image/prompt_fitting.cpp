#include "core/image/prompt_fitting.h"

#include <cmath>

namespace dn {
namespace {

/// Raises or lowers the logits around each click that the mask contradicts or only barely satisfies.
void enforceClicks(LogitMask& mask, const Prompt& prompt) {
    constexpr float margin = 3;
    constexpr double sigmaPerObjectSide = 0.2;
    const double sigma = std::max(1.0, sigmaPerObjectSide * std::sqrt(mask.countPositiveCells()));
    for (const auto& [clicks, sign] : {std::pair{&prompt.include, 1.0F}, {&prompt.exclude, -1.0F}}) {
        for (const Point click : *clicks) {
            if (!mask.window.contains(click)) continue;
            if (const float deficit = margin - sign * mask.getLogit(click); deficit > 0)
                mask.addGaussian(click, sign * deficit, sigma);
        }
    }
}

}  // namespace

double computePromptAgreement(const LogitMask& mask, const Prompt& prompt, float threshold) {
    constexpr double violationPenalty = 0.1;
    const auto isInside = [&](Point point) { return mask.getLogit(point) > threshold; };
    const auto violationCount =
        std::ranges::count_if(prompt.include, std::not_fn(isInside)) + std::ranges::count_if(prompt.exclude, isInside);
    return (prompt.box ? computeIou(mask.computeBounds(threshold), *prompt.box) : 0) -
           violationPenalty * static_cast<double>(violationCount);
}

LogitMask fitMaskToPrompt(LogitMask mask, const Prompt& prompt) {
    constexpr double shiftPenalty = 0.02;
    if (!isSingleClick(prompt)) enforceClicks(mask, prompt);
    const float threshold = std::ranges::max({0.0F, -0.5F, 0.5F, -1.0F, 1.0F}, {}, [&](float candidate) {
        return computePromptAgreement(mask, prompt, candidate) - shiftPenalty * std::abs(candidate);
    });
    for (float& logit : mask.logits.values()) logit -= threshold;
    if (isSingleClick(prompt)) mask.keepComponentsAt(prompt.include);
    return mask;
}

MaskCandidate makeFittedCandidate(LogitMask mask, const Prompt& prompt, float score) {
    auto logits = std::make_shared<const LogitMask>(fitMaskToPrompt(std::move(mask), prompt));
    return {.mask = logits->toMask(), .score = score, .logits = std::move(logits)};
}

}  // namespace dn
