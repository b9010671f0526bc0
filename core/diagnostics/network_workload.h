#pragma once

#include <functional>
#include <string>

#include "core/domain/model.h"

namespace dn {

/// A benchmark workload on random crops that are already on the device. `run` returns after the device has finished.
struct NetworkWorkload {
    std::function<void()> run;
    std::string device;
    std::string precision;
};

/// The forward pass for inference.
NetworkWorkload makeForwardPassWorkload(const std::string& architecture, const ModelOptions& options, int cropCount);

/// One training step as in the paper: forward pass, loss, backward pass and SGD update.
NetworkWorkload makeTrainingStepWorkload(const std::string& architecture, const ModelOptions& options, int cropCount);

}  // namespace dn
