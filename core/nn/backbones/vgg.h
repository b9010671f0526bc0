#pragma once

#include "core/nn/network.h"
#include "core/nn/weights.h"

namespace dn {

/// Channel counts of VGG-16's five stages, and of fc6 and fc7.
struct VggWidths {
    std::array<int, 5> stages;
    int fullyConnected;
};

inline constexpr VggWidths vgg16Widths{{64, 128, 256, 512, 512}, 4096};
inline constexpr VggWidths compactWidths{{8, 16, 32, 64, 64}, 128};
inline constexpr std::array vggDepths{2, 2, 3, 3, 3};

/// Architecture::factory for a network whose constructor takes VggWidths.
template <class NetworkType, const VggWidths& ChannelWidths>
std::shared_ptr<Network> constructVggNetwork(const ModelMetadata& metadata, const Runtime& runtime,
                                             const std::shared_ptr<const Backbone>& /*backbone*/) {
    return std::make_shared<NetworkType>(ChannelWidths, metadata, runtime);
}

/// Loads conv1_1 through fc7 from ImageNet weights with timm's tensor names. Other layers are unchanged.
void loadVggWeights(Network& network, const Weights& imageNetWeights);

}  // namespace dn
