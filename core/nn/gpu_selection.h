#pragma once

#include <expected>
#include <functional>
#include <string>

#include "core/domain/message.h"

namespace dn {

/// The NVIDIA GPUs of a machine.
struct GpuInventory {
    bool hasDriver = false;
    /// The number of GPUs that LibTorch reports, at least 1, or why it reports none.
    std::expected<int, Message> count;
    /// Runs a test kernel on GPU `index`. LibTorch also lists GPUs for whose architecture it has no compiled kernels.
    std::function<std::expected<void, std::string>(int index)> runProbe;
};

/// This machine's GPUs. The first call loads libtorch_cuda, and must precede any use of LibTorch, which caches whether
/// that library is present.
const GpuInventory& getGpuInventory();

struct GpuSelection {
    int index = -1;  ///< -1 for the CPU.
    /// A one-line reason why "auto" selected the CPU although an NVIDIA driver is installed.
    Message notice;
};

/// Resolves `device` (auto, cpu, cuda or cuda:N) to a GPU that passes its probe. "auto" and "cuda" start at
/// `localRank`, so that the ranks of a machine take different GPUs. Throws Error if a requested GPU is unusable.
GpuSelection selectGpu(const std::string& device, int localRank, const GpuInventory& gpus);

}  // namespace dn
