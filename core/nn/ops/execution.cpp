#include "core/nn/ops/execution.h"

#include <ATen/Context.h>
#include <ATen/Parallel.h>

#include "core/image/resample.h"
#include "core/nn/ops/cpu/bridge.h"
#include "core/nn/ops/cuda/graph_cache.h"
#include "core/nn/ops/cuda/kernel_selection.h"
#include "core/nn/ops/cuda/pipeline_ops.h"
#include "core/nn/ops/cuda/stage_executor.h"
#include "core/nn/tensors.h"

namespace dn {

int getBoxBatchSize(const Runtime& runtime) { return runtime.device.is_cpu() ? 10 : 64; }

bool shouldShardSmallOperators(const Runtime& runtime) {
    return cpu::isSupported(runtime) && cpu::shouldUseCustomGemm();
}

std::int64_t getCacheChunkSize(const Tensor& batch) {
    return batch.is_cpu() ? (at::get_num_threads() + 1) / 2 : batch.size(0);
}

bool shouldMinimizeKernelLaunches(const torch::Device& device) { return cuda::areKernelsEnabled(device); }

void enableConvolutionAutotuning(const Runtime& runtime) {
    if (runtime.device.is_cuda()) at::globalContext().setBenchmarkCuDNN(true);
}

Tensor makeCropBatch(const Image& image, const std::vector<Box>& squares, int side, const torch::Device& device) {
    if (cuda::areKernelsEnabled(device)) return cuda::resampleCrops(image, squares, side, device);
    std::vector<Tensor> pixels;
    pixels.reserve(squares.size());
    for (const Box& square : squares) pixels.push_back(toTensor(resampleImage(image, square, {side, side})));
    return torch::stack(pixels);
}

std::shared_ptr<const DeviceStages> createDeviceStages(const Runtime& runtime, const Box& window,
                                                       BoxBatchDecoder decodeBoxes) {
    return std::make_shared<cuda::StageExecutor>(runtime, window, std::move(decodeBoxes));
}

GraphRunner::GraphRunner() : cudaGraphs_(std::make_shared<cuda::CudaGraphCache>()) {}

Tensor GraphRunner::run(const Tensor& input, const std::function<Tensor(const Tensor&)>& function) const {
    return cuda::areKernelsEnabled(input.device()) ? (*cudaGraphs_)(input, function) : function(input);
}

}  // namespace dn
