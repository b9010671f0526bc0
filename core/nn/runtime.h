#pragma once

#include <torch/types.h>

#include <functional>
#include <string>

#include "core/domain/precision.h"
#include "core/domain/task.h"

namespace dn {

using Tensor = torch::Tensor;

/// The device and precision that a network runs with.
struct Runtime {
    torch::Device device = torch::kCPU;
    torch::ScalarType dtype = torch::kFloat;
    bool usesInt16Gemm = false;  ///< For FusedLinear and computeAttention, on fp32 tensors; see enableInt16Gemm.

    /// The dtype as a value of the precision option, or "int16".
    std::string precision() const {
        return usesInt16Gemm ? "int16" : getEnumName(dtype == torch::kFloat ? Precision::fp32 : Precision::bf16);
    }
};

/// Whether the CPU has native bf16 instructions.
bool cpuHasBf16();

/// Resolves "auto", and sends `task` a notice if it falls back to the CPU despite an NVIDIA driver. Throws Error for an
/// unusable device. Call it before running any network, even on the CPU (see getGpuInventory).
Runtime selectRuntime(const std::string& device, Precision precision, const Task& task = {});

/// RAII guard that sets this thread's autocast mode to the runtime's precision.
class PrecisionScope {
public:
    explicit PrecisionScope(const Runtime& runtime);
    PrecisionScope(const PrecisionScope&) = delete;
    PrecisionScope& operator=(const PrecisionScope&) = delete;
    ~PrecisionScope();

private:
    at::DeviceType deviceType_;
    bool wasEnabled_;
    torch::ScalarType previousDtype_;
};

/// RAII guard that enables inference mode and the runtime's precision. LibTorch's modes are thread-local.
class InferenceScope {
public:
    explicit InferenceScope(const Runtime& runtime) : precision_(runtime) {}

private:
    c10::InferenceMode inference_;
    PrecisionScope precision_;
};

/// Calls `function` and rethrows c10::Error as Error, without the stack trace.
template <class Function>
auto translateTorchErrors(const Function& function) {
    try {
        return function();
    } catch (const c10::Error& error) {
        throw Error(error.what_without_backtrace());
    }
}

/// Calls `function` through translateTorchErrors within an InferenceScope.
template <class Function>
auto runInInferenceMode(const Runtime& runtime, const Function& function) {
    const InferenceScope scope(runtime);
    return translateTorchErrors(function);
}

/// Calls `function(first, count)` over `itemCount` items in batches of `batchSize`. On GPU out of memory, halves the
/// batch size and retries, so a call that throws must have no lasting side effects.
void forEachAdaptiveBatch(int itemCount, int batchSize, const std::function<void(int first, int count)>& function);

}  // namespace dn
