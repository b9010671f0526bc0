#pragma once

#include <functional>
#include <span>
#include <vector>

#include "core/domain/geometry.h"
#include "core/nn/runtime.h"

namespace dn {

struct BoxOutput {
    Tensor scores;                     ///< [N, classes, scoreSide, scoreSide]; undefined unless requested.
    std::vector<Tensor> objectLogits;  ///< Logits of the central object, [N, 1, side, side], from coarse to fine.
};

/// Runs a network on a batch of boxes, and leaves the output on its device. Requires an InferenceScope.
using BoxBatchDecoder = std::function<BoxOutput(std::span<const Box> boxes)>;

}  // namespace dn
