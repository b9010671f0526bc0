#pragma once

#include <c10/core/Device.h>

namespace dn::cuda {

/// Whether `device` uses the custom CUDA kernels and graphs. They have not yet been tested on a GPU, so they require
/// DECONVNET_KERNELS=1 in the environment.
bool areKernelsEnabled(const c10::Device& device);

/// RAII guard that overrides DECONVNET_KERNELS for the whole process, for the self-check. If `enabled`, the kernels
/// also apply to the CPU, where each kernel body runs in a loop.
class KernelOverrideScope {
public:
    explicit KernelOverrideScope(bool enabled);
    KernelOverrideScope(const KernelOverrideScope&) = delete;
    KernelOverrideScope& operator=(const KernelOverrideScope&) = delete;
    ~KernelOverrideScope();
};

}  // namespace dn::cuda
