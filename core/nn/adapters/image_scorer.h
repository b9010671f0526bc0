#pragma once

#include <mutex>

#include "core/nn/adapters/encoded_view.h"

namespace dn {

class NetworkImageScorer : public ImageScorer {
public:
    struct Output {
        ScoreMap scores;
        FloatMap coreLogits;  ///< Empty unless Capabilities::predictsCores is set.
    };

    explicit NetworkImageScorer(EncodedView source) : source_(std::move(source)) {}

    ScoreMap scoreImage() const override { return getOutput().scores; }

    /// Runs the network on the first call only, because proposals and prompts request the output repeatedly.
    const Output& getOutput() const;

private:
    EncodedView source_;
    mutable std::mutex mutex_;
    mutable Output cachedOutput_;
};

}  // namespace dn
