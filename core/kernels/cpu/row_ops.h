#pragma once

#include "core/kernels/cpu/operands.h"

namespace dn::cpu {

/// Normalizes each contiguous row to zero mean and unit variance.
void normalize(const float* rows, Index count, Index columns, float epsilon, float* out);

/// Softmax of `scale` times each contiguous row; `scale` must be positive.
void softmax(const float* rows, Index count, Index columns, float scale, float* out);

}  // namespace dn::cpu
