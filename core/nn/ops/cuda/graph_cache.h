#pragma once

#include <mutex>

#include "core/nn/runtime.h"

namespace dn::cuda {

/// Runs an inference function, and captures it as a CUDA graph once the input shape repeats. Thread-safe.
class CudaGraphCache {
public:
    /// `function` must be the same in every call, and must not synchronize with the device.
    Tensor operator()(const Tensor& input, const std::function<Tensor(const Tensor&)>& function);

private:
    std::mutex mutex_;
    std::vector<std::int64_t> lastShape_;
    int repeatCount_ = 0;
    Tensor input_;
    Tensor output_;
    std::function<void()> replayGraph_;
};

}  // namespace dn::cuda
