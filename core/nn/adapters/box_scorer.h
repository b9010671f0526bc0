#pragma once

#include "core/nn/adapters/encoded_view.h"

namespace dn {

class NetworkBoxScorer : public BoxScorer {
public:
    explicit NetworkBoxScorer(EncodedView source) : source_(std::move(source)) {}

    std::vector<BoxScores> scoreBoxes(std::span<const Box> boxes, const Task& task) const override;
    BoxTrace traceBox(const Box& box) const override;

    /// Decodes one batch and leaves the output on the device. Requires an InferenceScope. `trace` may be null.
    BoxOutput decodeBoxes(std::span<const Box> boxes, ActivationTrace* trace) const;

private:
    void scoreBatch(std::span<const Box> boxes, std::span<BoxScores> results) const;
    void scoreBatchInParallel(std::span<const Box> boxes, std::span<BoxScores> results) const;

    EncodedView source_;
};

}  // namespace dn
