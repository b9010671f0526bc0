#include "core/nn/runtime.h"

#include <ATen/Parallel.h>
#include <ATen/SDPBackend.h>
#include <ATen/autocast_mode.h>
#include <ATen/cpu/Utils.h>

#include <format>
#include <opencv2/core/utility.hpp>

#include "core/domain/tr.h"
#include "core/nn/gpu_selection.h"
#include "core/nn/load_model.h"
#include "core/platform/mpi/launcher.h"
#include "core/platform/system.h"

namespace dn {
namespace {

torch::Device selectDevice(const std::string& name, const Task& task) {
    const GpuSelection selection = selectGpu(name, detectRank().localIndex, getGpuInventory());
    // Report once per process, although a command may load several models.
    static std::atomic_flag isReported;
    if (!selection.notice.empty() && task.onNotice && !isReported.test_and_set()) task.reportNotice(selection.notice);
    if (selection.index < 0) return torch::kCPU;
    // By default cuDNN rounds fp32 inputs to TF32's ten bits of mantissa.
    at::globalContext().setAllowTF32CuDNN(false);
    at::globalContext().setAllowTF32CuBLAS(false);
    return {torch::kCUDA, static_cast<c10::DeviceIndex>(selection.index)};
}

/// Older GPUs only emulate bf16. Flash attention requires the same GPU generation, and can be queried without CUDA
/// headers.
bool gpuHasBf16(const torch::Device& device) {
    const Tensor probe = torch::zeros({1, 1, 8, 64}, torch::dtype(torch::kBFloat16).device(device));
    return at::_fused_sdp_choice(probe, probe, probe) != static_cast<int>(at::SDPBackend::math);
}

}  // namespace

bool cpuHasBf16() {
    static const bool isSupported = [] {
        const auto capabilities = at::cpu::get_cpu_capabilities();
        const auto found = capabilities.find("avx512_bf16");
        return found != capabilities.end() && found->second.toBool();
    }();
    return isSupported;
}

Runtime selectRuntime(const std::string& device, Precision precision, const Task& task) {
    platform::retainFreedMemory();
    Runtime runtime{selectDevice(device, task)};
    if (precision == Precision::bf16 ||
        (precision == Precision::automatic && (runtime.device.is_cpu() ? cpuHasBf16() : gpuHasBf16(runtime.device)))) {
        runtime.dtype = torch::kBFloat16;
    }
    return runtime;
}

PrecisionScope::PrecisionScope(const Runtime& runtime)
    : deviceType_(runtime.device.type()),
      wasEnabled_(at::autocast::is_autocast_enabled(deviceType_)),
      previousDtype_(at::autocast::get_autocast_dtype(deviceType_)) {
    at::autocast::set_autocast_dtype(deviceType_, torch::kBFloat16);
    at::autocast::set_autocast_enabled(deviceType_, runtime.dtype == torch::kBFloat16);
}

PrecisionScope::~PrecisionScope() {
    at::autocast::set_autocast_enabled(deviceType_, wasEnabled_);
    at::autocast::set_autocast_dtype(deviceType_, previousDtype_);
    // The autocast cache holds cast weights, which the next optimizer step invalidates.
    at::autocast::clear_cache();
}

void forEachAdaptiveBatch(int itemCount, int batchSize, const std::function<void(int, int)>& function) {
    for (int first = 0; first < itemCount;) {
        const int count = std::min(batchSize, itemCount - first);
        try {
            function(first, count);
            first += count;
        } catch (const c10::OutOfMemoryError&) {
            if (count == 1)
                throw Error(i18n::tr("the GPU is out of memory at a batch size of 1; try the device 'cpu'"));
            batchSize = count / 2;
        }
    }
}

std::vector<std::string> listDevices() {
    std::vector<std::string> devices{"auto", "cpu"};
    const GpuInventory& gpus = getGpuInventory();
    for (int index = 0; index < gpus.count.value_or(0); ++index) {
        if (gpus.runProbe(index)) devices.push_back(std::format("cuda:{}", index));
    }
    return devices;
}

void setThreadCount(int threadCount) {
    if (threadCount <= 0) threadCount = at::get_num_threads();
    at::set_num_threads(threadCount);
    cv::setNumThreads(threadCount);
}

}  // namespace dn
