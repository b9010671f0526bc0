#include "tests/support/tensors/test_networks.h"

#include <ATen/Context.h>

#include "core/nn/architectures.h"

namespace dn::test {

std::shared_ptr<Network> makeSeededNetwork(const std::string& architecture, const ClassTable& classes,
                                           const Runtime& runtime, int seed) {
    at::manual_seed(seed);
    auto network = makeNetwork({architecture, classes}, runtime, {});
    if (runtime.dtype == torch::kDouble) network->to(torch::kDouble);
    return network;
}

Tensor flattenGradients(const Network& network) {
    std::vector<Tensor> gradients;
    for (const Tensor& parameter : network.parameters()) gradients.push_back(parameter.grad().flatten());
    return torch::cat(gradients);
}

void checkDeviceCapacity(std::int64_t itemCount, int capacity) {
    if (itemCount > capacity) throw c10::OutOfMemoryError({__func__, __FILE__, __LINE__}, "simulated out of memory");
}

MemoryLimitedNetwork::MemoryLimitedNetwork(const std::shared_ptr<Network>& inner, int capacity)
    : Network(inner->metadata(), inner->capabilities(), inner->runtime()),
      inner_(register_module("inner", inner)),
      capacity_(capacity) {}

BoxDecoder MemoryLimitedNetwork::createBoxDecoder(std::span<const Crop> crops, const Tensor& pixels) const {
    checkDeviceCapacity(pixels.size(0), capacity_);
    return inner_->createBoxDecoder(crops, pixels);
}

}  // namespace dn::test
