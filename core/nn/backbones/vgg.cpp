#include "core/nn/backbones/vgg.h"

#include <torch/utils.h>

#include <format>

namespace dn {

void loadVggWeights(Network& network, const Weights& imageNetWeights) {
    const torch::NoGradGuard noGradients;
    const NamedTensors state = getStateDict(network);
    const auto copyLayer = [&](const std::string& layerName, const std::string& timmName) {
        for (const char* suffix : {".weight", ".bias"}) {
            const Tensor& tensor = state.at(layerName + suffix);
            tensor.copy_(imageNetWeights.at(timmName + suffix, tensor.sizes()));
        }
    };
    // timm's layer indices also count ReLU and pooling layers.
    int timmIndex = 0;
    for (int stage = 0; stage < std::ssize(vggDepths); ++stage, ++timmIndex) {
        for (int layer = 1; layer <= vggDepths.at(stage); ++layer, timmIndex += 2) {
            copyLayer(std::format("conv{}_{}", stage + 1, layer), std::format("features.{}", timmIndex));
        }
    }
    copyLayer("fc6", "pre_logits.fc1");
    copyLayer("fc7", "pre_logits.fc2");
}

}  // namespace dn
