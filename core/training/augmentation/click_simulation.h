#pragma once

#include "core/nn/runtime.h"
#include "core/training/augmentation/random_stream.h"

namespace dn {

// Simulated clicks, drawn into the hints of one crop. `extractObjectMask` is the target, with values 1, 0 and
// `ignoreId`.

/// Adds an include click near the innermost point of the object.
void simulateInitialClick(const Tensor& hints, const Tensor& objectMask, RandomStream& rng);

/// Stores `logits` as the hints' previous mask, and adds one or two clicks near the innermost points of its errors.
void simulateCorrectiveClicks(const Tensor& hints, const Tensor& objectMask, const Tensor& logits, RandomStream& rng);

}  // namespace dn
