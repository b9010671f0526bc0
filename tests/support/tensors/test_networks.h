#pragma once

#include "core/nn/network.h"

namespace dn::test {

/// Seeds LibTorch's generator and creates a network with random weights of `runtime.dtype`, which is kFloat or kDouble.
/// Gradient comparisons need kDouble: in single precision, rounding resolves some pooling near-ties differently.
std::shared_ptr<Network> makeSeededNetwork(const std::string& architecture, const ClassTable& classes,
                                           const Runtime& runtime = {}, int seed = 7);

/// Returns the gradients of all parameters as one vector.
Tensor flattenGradients(const Network& network);

/// Simulates a device allocation: throws c10::OutOfMemoryError if `itemCount` exceeds `capacity`.
void checkDeviceCapacity(std::int64_t itemCount, int capacity);

/// Wraps a network and throws an out-of-memory error for a batch of more than `capacity` crops.
class MemoryLimitedNetwork : public Network {
public:
    MemoryLimitedNetwork(const std::shared_ptr<Network>& inner, int capacity);

    BoxDecoder createBoxDecoder(std::span<const Crop> crops, const Tensor& pixels) const override;

private:
    std::shared_ptr<Network> inner_;
    int capacity_;
};

}  // namespace dn::test
