#pragma once

#include <memory>

#include "core/domain/device_stages.h"
#include "core/nn/box_output.h"

// How work is batched and scheduled on each backend. Results are the same on all of them, up to rounding.
namespace dn {

namespace cuda {
class CudaGraphCache;
}  // namespace cuda

/// Boxes per inference batch: few enough to fit the CPU cache, or enough to saturate a GPU.
int getBoxBatchSize(const Runtime& runtime);

/// Whether a batch of small operators runs faster as one single-threaded shard per thread.
bool shouldShardSmallOperators(const Runtime& runtime);

/// Returns how many items of `batch` to pass through layers with large feature maps at a time: on a CPU, one for each
/// pair of threads, to stay in cache, and otherwise all.
std::int64_t getCacheChunkSize(const Tensor& batch);

/// Whether fewer, larger operators are faster on `device` even if they take more arithmetic.
bool shouldMinimizeKernelLaunches(const torch::Device& device);

/// Makes cuDNN time its algorithms for each new input shape, in the whole process. Has no effect on a CPU.
void enableConvolutionAutotuning(const Runtime& runtime);

/// Resamples each of `squares` for a network on `device`, and returns [N, side, side, 3] bytes on the CPU or `device`.
Tensor makeCropBatch(const Image& image, const std::vector<Box>& squares, int side, const torch::Device& device);

/// `decodeBoxes` may be empty if no StagePlan will have a per-box branch.
std::shared_ptr<const DeviceStages> createDeviceStages(const Runtime& runtime, const Box& window,
                                                       BoxBatchDecoder decodeBoxes);

/// Runs an inference function, as a captured graph where the backend supports that. Thread-safe.
class GraphRunner {
public:
    GraphRunner();

    /// `function` must be the same in every call, and must not synchronize with the device.
    Tensor run(const Tensor& input, const std::function<Tensor(const Tensor&)>& function) const;

private:
    std::shared_ptr<cuda::CudaGraphCache> cudaGraphs_;
};

}  // namespace dn
