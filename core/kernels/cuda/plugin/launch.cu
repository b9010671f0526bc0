#include "core/kernels/cuda/kernel.h"

namespace dn::cuda {

constexpr unsigned threadsPerBlock = 256;

template <class Body>
__global__ void forEachIndex(Body body, unsigned count) {
    const unsigned index = blockIdx.x * threadsPerBlock + threadIdx.x;
    if (index < count) body(static_cast<int>(index));
}

struct Launcher {
    unsigned count;
    cudaStream_t stream;

    template <class Body>
    void operator()(const Body& body) const {
        forEachIndex<<<(count + threadsPerBlock - 1) / threadsPerBlock, threadsPerBlock, 0, stream>>>(body, count);
    }
};

}  // namespace dn::cuda

const char* deconvnetLaunch(const dn::cuda::Kernel& kernel, int count, void* stream) {
    std::visit(dn::cuda::Launcher{static_cast<unsigned>(count), static_cast<cudaStream_t>(stream)}, kernel);
    const cudaError_t status = cudaGetLastError();
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}
