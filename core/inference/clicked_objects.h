#pragma once

#include "core/image/logit_mask.h"
#include "core/inference/encoded_image.h"

namespace dn {

struct ClickedObject {
    CroppedMask mask;
    LogitMask logits;  ///< The margin of its class, which is negative in all other objects.
};

/// Returns what the segmentation model predicts at `click`: an instance, or else the connected regions of the clicked
/// class and of the whole foreground. The result is empty on the background. Requires an ImageScorer.
std::vector<ClickedObject> listClickedObjects(const EncodedImage& source, Point click);

}  // namespace dn
