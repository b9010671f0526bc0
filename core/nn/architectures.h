#pragma once

#include "core/nn/network.h"
#include "core/nn/weights.h"

namespace dn {

/// A network architecture. Its source file defines a function that returns this struct, and architectures.cpp registers
/// that function.
struct Architecture {
    std::string name;  ///< The name used in weight files and recipes.
    Capabilities capabilities;
    /// The last argument is the backbone; it is null if `loadBackbone` is empty.
    std::function<std::shared_ptr<Network>(const ModelMetadata&, const Runtime&,
                                           const std::shared_ptr<const Backbone>&)>
        factory;
    /// Loads the backbone that this architecture's weight files were trained with.
    std::function<std::shared_ptr<const Backbone>(const Runtime&, const Task&)> loadBackbone;
    /// The encoder has the shape of ImageNet VGG-16, so loadVggWeights can initialize it.
    bool hasVggEncoder = false;
    bool supportsTunedEncoder = false;  ///< See ModelMetadata::tunedEncoder.
};

/// Architecture::factory for a network whose constructor takes the same arguments.
template <class NetworkType>
std::shared_ptr<Network> constructNetwork(const ModelMetadata& metadata, const Runtime& runtime,
                                          const std::shared_ptr<const Backbone>& backbone) {
    return std::make_shared<NetworkType>(metadata, runtime, backbone);
}

/// Throws Error, listing the registered architectures, if `name` is unknown.
const Architecture& getArchitecture(const std::string& name);

/// Like getArchitecture, and also throws Error if the architecture does not support the metadata's tuned encoder.
const Architecture& getModelArchitecture(const ModelMetadata& metadata);

/// Creates a network with random weights on `runtime.device`.
std::shared_ptr<Network> makeNetwork(const ModelMetadata& metadata, const Runtime& runtime, const Task& task);

}  // namespace dn
