#pragma once

#include "core/domain/model.h"

namespace dn {

/// Returns up to `maxCount` proposals with masks, best first. Each object core is grown through the foreground until it
/// meets another. `scores` and `coreLogits` cover `window`.
std::vector<Proposal> extractMaskProposals(const ScoreMap& scores, const FloatMap& coreLogits,
                                           std::optional<int> backgroundIndex, const Box& window, int maxCount);

}  // namespace dn
