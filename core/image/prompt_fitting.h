#pragma once

#include "core/domain/model.h"
#include "core/image/logit_mask.h"

namespace dn {

/// How well the mask at `threshold` agrees with `prompt`, on the scale of an IoU.
double computePromptAgreement(const LogitMask& mask, const Prompt& prompt, float threshold = 0);

/// Adjusts the logits to the box and the clicks of `prompt`. For a single click, also removes the components that it
/// does not select.
LogitMask fitMaskToPrompt(LogitMask mask, const Prompt& prompt);

/// Returns the candidate for the result of fitMaskToPrompt.
MaskCandidate makeFittedCandidate(LogitMask mask, const Prompt& prompt, float score);

}  // namespace dn
