#include "core/nn/adapters/image_scorer.h"

namespace dn {

const NetworkImageScorer::Output& NetworkImageScorer::getOutput() const {
    const std::scoped_lock lock(mutex_);
    if (!cachedOutput_.scores.empty()) return cachedOutput_;
    const Network& network = *source_.network;
    cachedOutput_ = runInInferenceMode(network.runtime(), [&] {
        const Tensor maps = network.scoreImage(source_.view.pixels.unsqueeze(0), source_.getTokenBatch())[0];
        const auto classCount = std::ssize(network.metadata().classes);
        return Output{toScoreMap(maps.narrow(0, 0, classCount)),
                      network.capabilities().predictsCores ? toFloatMap(maps[classCount]) : FloatMap()};
    });
    return cachedOutput_;
}

}  // namespace dn
