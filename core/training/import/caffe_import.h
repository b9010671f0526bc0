#pragma once

#include "core/nn/network.h"
#include "core/nn/weights.h"

namespace dn {

/// Builds DeconvNet or FCN-8s on the CPU, with the weights and preprocessing of the authors' Caffe releases.
/// DeconvNet's stage 1 and stage 2 files have no batch norm statistics, so those are estimated from `imageDirectory`.
std::shared_ptr<Network> importCaffeNetwork(const std::filesystem::path& file,
                                            const std::filesystem::path& imageDirectory, const Task& task);

}  // namespace dn
