#include "core/nn/ops/cuda/capture.h"

#include <ATen/cuda/CUDAGraph.h>
#include <c10/cuda/CUDAGuard.h>

void deconvnetCapture(const std::function<void()>& function, std::function<void()>& replay) {
    // The default stream cannot be captured.
    c10::cuda::getCurrentCUDAStream().synchronize();
    const c10::cuda::CUDAStream captureStream = c10::cuda::getStreamFromPool();
    const c10::cuda::CUDAStreamGuard streamGuard(captureStream);
    function();  // Warm-up: cuDNN and cuBLAS initialize per stream, which is not allowed during capture.
    captureStream.synchronize();
    c10::cuda::CUDACachingAllocator::emptyCache();  // The graph has a private memory pool.

    const auto graph = std::make_shared<at::cuda::CUDAGraph>();
    graph->capture_begin({0, 0}, cudaStreamCaptureModeThreadLocal);
    try {
        function();
    } catch (...) {
        graph->capture_end();
        throw;
    }
    graph->capture_end();
    replay = [graph] { graph->replay(); };
}
