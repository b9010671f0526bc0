#pragma once

#include "core/domain/model.h"
#include "core/image/logit_mask.h"

namespace dn::sam2 {

struct ScoredLogits {
    LogitMask mask;
    float predictedIou = 0;
};

/// Takes the decoder's masks for `prompt`, in its order. Returns the best answer, followed by the alternatives.
std::vector<ScoredLogits> rankMasks(std::vector<ScoredLogits> masks, const Prompt& prompt);

}  // namespace dn::sam2
