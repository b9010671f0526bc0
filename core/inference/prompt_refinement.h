#pragma once

#include "core/inference/encoded_image.h"

namespace dn {

/// Returns the model's instances, which unlike its class map separate touching objects; nullopt if it has not learned
/// to predict them.
std::optional<std::vector<CroppedMask>> listInstanceMasks(const EncodedImage& source);

/// Whether `mask` contains all included points of `prompt` and none of the excluded ones.
bool satisfiesPromptPoints(const CroppedMask& mask, const Prompt& prompt);

/// Refines `promptMask` with the model's class probabilities. `guidanceWeight`, in [0, 1], is the weight of the class
/// map at each pixel. Returns `promptMask` unchanged if no class matches it or if the refined mask would contradict a
/// prompt point.
CroppedMask refineMaskWithClassMap(const EncodedImage& source, const Prompt& prompt, CroppedMask promptMask,
                                   float guidanceWeight);

}  // namespace dn
