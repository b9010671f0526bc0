#pragma once

/// Marks functions that are compiled for both the CPU and CUDA kernels.
#ifdef __CUDACC__
#define DN_HOST_DEVICE __host__ __device__
#else
#define DN_HOST_DEVICE
#endif
