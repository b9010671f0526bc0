#pragma once

#include "core/domain/model.h"

namespace dn {

/// Applies the clicks of `prompt` to its initial mask, and leaves the regions that they do not select unchanged.
MaskCandidate correctInitialMask(const PromptSegmenter& segmenter, const Prompt& prompt);

}  // namespace dn
