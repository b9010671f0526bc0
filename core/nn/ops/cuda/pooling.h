#pragma once

#include "core/nn/ops/cuda/kernel_selection.h"
#include "core/nn/ops/operations.h"

// Differentiable pooling and unpooling on channels-last tensors, with one byte per switch.
namespace dn::cuda {

bool isPoolingSupported(const Tensor& maps);
bool isUnpoolingSupported(const Tensor& switches);

PoolResult poolMaps(const Tensor& maps);
Tensor unpoolMaps(const Tensor& values, const Tensor& switches);

}  // namespace dn::cuda
