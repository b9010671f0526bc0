#pragma once

#include <bit>
#include <cstdint>

#include "core/domain/host_device.h"

// A kernel body is the code that one thread runs for its index. It is portable C++, so it also runs on the host.
namespace dn::cuda {

struct Bf16 {
    std::uint16_t bits;
};

DN_HOST_DEVICE inline float toFloat(float value) { return value; }

DN_HOST_DEVICE inline float toFloat(Bf16 value) {
    const std::uint32_t bits = std::uint32_t{value.bits} << 16U;
#ifdef __CUDA_ARCH__
    return __uint_as_float(bits);
#else
    return std::bit_cast<float>(bits);
#endif
}

/// Atomic on the device. The host runs kernel bodies sequentially.
DN_HOST_DEVICE inline void addAtomically(float* sum, float value) {
#ifdef __CUDA_ARCH__
    atomicAdd(sum, value);
#else
    *sum += value;
#endif
}

}  // namespace dn::cuda
