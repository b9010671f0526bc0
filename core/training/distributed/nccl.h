#pragma once

#include "core/nn/runtime.h"
#include "core/platform/mpi/communicator.h"

namespace dn {

/// Replaces a contiguous fp32 tensor in place by its sum over all ranks.
using AllReduceFunction = std::function<void(const Tensor& values)>;

/// Returns a GPU-to-GPU all-reduce that uses the NCCL library loaded by libtorch_cuda. All ranks must call this. The
/// result is empty on all ranks unless each can initialize NCCL, which requires one GPU per rank. Untested on a GPU.
AllReduceFunction createNcclAllReduce(Communicator& communicator, const torch::Device& device);

}  // namespace dn
