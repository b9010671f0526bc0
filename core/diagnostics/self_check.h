#pragma once

#include <functional>
#include <memory>
#include <string>

#include "core/domain/model.h"

namespace dn::cuda {

struct CheckResult {
    std::string name;
    /// The mean absolute difference from the CPU's values, relative to their mean magnitude.
    double error = 0;
    double tolerance = 0;

    bool passed() const { return error <= tolerance; }
};

using CheckCallback = std::function<void(const CheckResult&)>;

/// Compares each custom CUDA kernel, and a small network that uses them, with the CPU implementation. If `device` is
/// "cpu", the kernel bodies run in a host loop, which tests all but the launch. No other thread may use a model during
/// the call.
void checkKernels(const std::string& device, const Image& sourceImage, const CheckCallback& onResult);

/// Like checkKernels, for every stage of a model's pipeline.
void checkPipeline(const ModelOptions& options, const std::shared_ptr<const Image>& sourceImage, int boxCount,
                   const CheckCallback& onResult, const Task& task);

}  // namespace dn::cuda
