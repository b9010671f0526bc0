#pragma once

#include <mutex>

#include "core/nn/adapters/encoded_view.h"

namespace dn {

/// Segments an object from box and click prompts on one encoded image. The result does not depend on earlier prompts.
class NetworkPromptSegmenter : public PromptSegmenter {
public:
    explicit NetworkPromptSegmenter(EncodedView source);

    CroppedMask segmentPrompt(const Prompt& inputPrompt) const override;

private:
    /// Returns the features of a close-up view if `object` is small, and otherwise those of the main view.
    Features selectFeatures(const Box& object, const Box& crop) const;

    /// Returns the object's logits over `crop`.
    FloatMap decode(const Prompt& prompt, const Box& crop, const Features& features) const;

    /// Estimates the bounding box of a clicked object by repeatedly decoding a crop around the previous estimate.
    Box estimateObjectBox(const Prompt& prompt) const;

    EncodedView source_;

    // Caches the last close-up view so that each click on a small object does not encode it again.
    mutable std::mutex closeUpMutex_;
    mutable View closeUp_;
};

}  // namespace dn
