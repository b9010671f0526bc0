#include "core/nn/ops/cuda/launch.h"

#include <c10/core/DeviceGuard.h>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/nn/ops/cuda/capture.h"
#include "core/nn/ops/cuda/graph_cache.h"
#include "core/nn/ops/cuda/kernel_selection.h"
#include "core/platform/plugin.h"

namespace dn::cuda {
namespace {

enum class KernelMode : std::uint8_t { fromEnvironment, disabled, forced };
std::atomic<KernelMode> kernelMode = KernelMode::fromEnvironment;

template <class Function>
Function* loadPluginFunction(const char* name) {
    try {
        return reinterpret_cast<Function*>(loadPlugin("cuda", name));
    } catch (const Error& error) {
        throw Error(i18n::tr("the CUDA kernels did not load; building them requires nvcc 13: {}", error.message()));
    }
}

}  // namespace

bool areKernelsEnabled(const c10::Device& device) {
    static const bool isRequested = [] {
        const char* value = std::getenv("DECONVNET_KERNELS");
        return value != nullptr && std::string_view(value) == "1";
    }();
    return kernelMode == KernelMode::forced ||
           (kernelMode == KernelMode::fromEnvironment && isRequested && device.is_cuda());
}

KernelOverrideScope::KernelOverrideScope(bool enabled) {
    kernelMode = enabled ? KernelMode::forced : KernelMode::disabled;
}

KernelOverrideScope::~KernelOverrideScope() { kernelMode = KernelMode::fromEnvironment; }

void launchKernel(const Kernel& kernel, std::int64_t count, const torch::Device& device) {
    TORCH_CHECK(count <= std::numeric_limits<int>::max(), "a kernel's thread count must fit an int, got ", count);
    if (device.is_cpu() || count == 0) {
        const auto runOnHost = [count](const auto& body) {
            for (int index = 0; index < count; ++index) body(index);
        };
        return std::visit(runOnHost, kernel);
    }
    static auto* const pluginLaunch = loadPluginFunction<decltype(deconvnetLaunch)>("deconvnetLaunch");
    const c10::DeviceGuard deviceGuard(device);
    const c10::Stream stream = c10::impl::getDeviceGuardImpl(device.type())->getStream(device);
    if (const char* errorMessage = pluginLaunch(kernel, static_cast<int>(count), stream.native_handle()))
        throw Error(i18n::tr("a CUDA kernel failed: {}", errorMessage));
}

Tensor CudaGraphCache::operator()(const Tensor& input, const std::function<Tensor(const Tensor&)>& function) {
    constexpr int captureThreshold = 3;
    if (!input.is_cuda()) return function(input);
    const std::scoped_lock lock(mutex_);
    const c10::DeviceGuard deviceGuard(input.device());
    repeatCount_ = input.sizes() == lastShape_ ? repeatCount_ + 1 : 1;
    lastShape_ = input.sizes().vec();
    if (!replayGraph_ || input.sizes() != input_.sizes()) {
        // Capture only at exactly this count, so that a capture that ran out of memory is not retried on every call.
        if (repeatCount_ != captureThreshold) return function(input);
        replayGraph_ = nullptr;
        input_ = input.clone();
        loadPluginFunction<decltype(deconvnetCapture)>("deconvnetCapture")([&] { output_ = function(input_); },
                                                                           replayGraph_);
    }
    input_.copy_(input);
    replayGraph_();
    return output_.clone();
}

}  // namespace dn::cuda
