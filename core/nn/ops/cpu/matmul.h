#pragma once

#include "core/nn/ops/cpu/bridge.h"

namespace dn::cpu {

/// Differentiable [rows, depth] × [depth, columns] plus an optional `bias`, or a batch of such products without bias.
/// The operands may have any strides.
Tensor matmul(const Tensor& left, const Tensor& right, const Tensor& bias = {});

/// Sums each column over all rows, which gives the gradient of a bias.
Tensor sumColumns(const Tensor& rows);

}  // namespace dn::cpu
