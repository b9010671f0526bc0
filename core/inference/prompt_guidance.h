#pragma once

#include "core/inference/encoded_image.h"

namespace dn {

/// Improves the best of a prompt model's `masks` with the segmentation model of `guide`. It may select another
/// candidate, and may add that model's own mask.
void applyGuide(const EncodedImage& guide, const Prompt& prompt, MaskCandidates& masks);

}  // namespace dn
