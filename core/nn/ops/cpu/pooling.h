#pragma once

#include "core/nn/ops/operations.h"

// Differentiable pooling and unpooling in fp32 or bf16. A switch takes one byte, whereas LibTorch's takes eight.
namespace dn::cpu {

bool isPoolingSupported(const Tensor& maps);

PoolResult poolMaps(const Tensor& maps);
Tensor unpoolMaps(const Tensor& values, const Tensor& switches);

}  // namespace dn::cpu
