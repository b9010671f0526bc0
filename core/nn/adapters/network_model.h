#pragma once

#include "core/domain/model.h"
#include "core/nn/network.h"

namespace dn {

/// Builds a ModelInfo from `metadata`; `parameterCount`, `device` and `precision` are left unset.
ModelInfo makeModelInfo(const ModelMetadata& metadata, const std::filesystem::path& file);

/// Adapts a Network to the LibTorch-free Model interface. The constructor freezes the network.
class NetworkModel : public Model {
public:
    NetworkModel(const std::shared_ptr<Network>& network, const std::filesystem::path& file);

    const ModelInfo& info() const override { return info_; }
    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, const Box& window,
                                           const Task& task) const override;
    std::shared_ptr<const Encoding> encodeAtSize(std::shared_ptr<const Image> image, const Box& window, Size viewSize,
                                                 const Task& task) const override;

    /// Overload for an existing view.
    std::shared_ptr<const Encoding> encode(std::shared_ptr<const Image> image, View view) const;

private:
    std::shared_ptr<const Network> network_;
    ModelInfo info_;
};

}  // namespace dn
