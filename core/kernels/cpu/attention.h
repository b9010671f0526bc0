#pragma once

#include "core/kernels/cpu/operands.h"

namespace dn::cpu {

/// Each row holds one token's values, concatenated over the heads.
struct AttentionInputs {
    Matrix queries;
    Matrix keys;
    Matrix values;
};

/// Multi-head attention within each of `windowCount` equal runs of rows. `out` is contiguous, in the queries' shape.
/// `format` applies only to a single window, since quantizing the keys of small windows takes longer than it saves.
void computeAttention(const AttentionInputs& inputs, Index headCount, Index windowCount, float* out,
                      GemmFormat format = GemmFormat::fp32);

}  // namespace dn::cpu
