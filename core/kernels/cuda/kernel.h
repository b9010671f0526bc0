#pragma once

#include <variant>

#include "core/kernels/cuda/bodies/filters.h"
#include "core/kernels/cuda/bodies/pooling.h"
#include "core/kernels/cuda/bodies/resizing.h"

namespace dn::cuda {

/// Every kernel, with its arguments. To add one, define its body and list it here.
using Kernel = std::variant<Pool<float>, Pool<Bf16>, Unpool<float>, Unpool<Bf16>, Gather<float>, Gather<Bf16>,
                            ResampleCrops, Aggregate<float>, Aggregate<Bf16>, Embed, Splat, Blur, Slice, Smooth>;

}  // namespace dn::cuda

/// Plug-in entry point: launches `count` threads on `stream` of the current GPU. Returns null, or CUDA's error message.
extern "C" const char* deconvnetLaunch(const dn::cuda::Kernel& kernel, int count, void* stream);
