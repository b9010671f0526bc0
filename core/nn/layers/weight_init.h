#pragma once

#include "core/nn/runtime.h"

namespace dn {

/// Fills `weights` from a zero-mean normal distribution, unless a SkipWeightInitScope is active.
Tensor initializeNormal(const Tensor& weights, double standardDeviation);

/// RAII guard that disables random weight initialization on this thread, for networks about to be loaded from a file.
/// For the paper's network, initialization takes longer than loading.
class SkipWeightInitScope {
public:
    SkipWeightInitScope();
    SkipWeightInitScope(const SkipWeightInitScope&) = delete;
    SkipWeightInitScope& operator=(const SkipWeightInitScope&) = delete;
    ~SkipWeightInitScope();
};

}  // namespace dn
