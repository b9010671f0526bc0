#include "core/nn/gpu_selection.h"

#include <ATen/Parallel.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <torch/types.h>

#include <format>
#include <ranges>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/system.h"

namespace dn {
namespace {

std::string getFirstLine(std::string_view text) { return std::string(text.substr(0, text.find('\n'))); }

/// LibTorch reports a driver that is too old as a warning, which would go to standard error.
struct WarningRecorder : c10::WarningHandler {
    void process(const c10::Warning& warning) override { message = getFirstLine(warning.msg()); }
    std::string message;
};

std::expected<int, Message> countGpus() {
    const std::string failure = platform::loadCudaLibrary(reinterpret_cast<const void*>(&at::get_num_threads));
    if (!failure.empty()) {
        return std::unexpected(
            i18n::tr("libtorch_cuda did not load ({}); ./run build installs CUDA for a Turing or later GPU with driver "
                     "580 or later",
                     failure));
    }
    WarningRecorder warnings;
    const c10::WarningUtils::WarningHandlerGuard guard(&warnings);
    if (const auto count = at::detail::getCUDAHooks().deviceCount(); count > 0) return static_cast<std::uint8_t>(count);
    return std::unexpected(warnings.message.empty() ? i18n::tr("the NVIDIA driver reports no GPU") : warnings.message);
}

std::expected<void, std::string> runProbeKernel(int index) {
    WarningRecorder warnings;
    const c10::WarningUtils::WarningHandlerGuard guard(&warnings);
    try {
        torch::ones(1, torch::Device(torch::kCUDA, static_cast<c10::DeviceIndex>(index))).item();
        return {};
    } catch (const c10::Error& error) {
        return std::unexpected(getFirstLine(error.what_without_backtrace()));
    }
}

/// Returns the index of the first GPU that matches `device` and passes its probe, or the reason why none does.
std::expected<int, Message> findUsableGpu(const std::string& device, int localRank, const GpuInventory& gpus) {
    if (!gpus.count) return gpus.count;
    Message failure;
    for (int offset = 0; offset < *gpus.count; ++offset) {
        const int index = (localRank + offset) % *gpus.count;
        if (device.contains(':') && device != std::format("cuda:{}", index)) continue;
        const auto probe = gpus.runProbe(index);
        if (probe) return index;
        if (failure.empty()) failure = i18n::tr("cuda:{} cannot run a kernel ({})", index, probe.error());
    }
    return std::unexpected(failure.empty() ? i18n::tr("there are {} GPUs, from cuda:0", *gpus.count) : failure);
}

}  // namespace

const GpuInventory& getGpuInventory() {
    static const GpuInventory gpus =
        platform::hasNvidiaDriver() ? GpuInventory{true, countGpus(), runProbeKernel}
                                    : GpuInventory{false, std::unexpected(i18n::tr("no NVIDIA driver is installed"))};
    return gpus;
}

GpuSelection selectGpu(const std::string& device, int localRank, const GpuInventory& gpus) {
    if (device == "cpu") return {};
    if (device != "auto" && device != "cuda" && !device.starts_with("cuda:"))
        throw Error(i18n::tr("unknown device '{}': use auto, cpu, cuda or cuda:N", device));
    const auto index = findUsableGpu(device, localRank, gpus);
    if (index) return {*index};
    if (device != "auto") throw Error(i18n::tr("device '{}' is not available: {}", device, index.error()));
    return {.notice = gpus.hasDriver ? i18n::tr("using the CPU: {}", index.error()) : ""};
}

}  // namespace dn
