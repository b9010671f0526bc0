#pragma once

#include "core/domain/model.h"

namespace dn {

/// An additional role of some PromptSegmenters, which is fast enough to prompt every object of an image.
class LocalClickSegmenter {
public:
    virtual ~LocalClickSegmenter() = default;

    /// Returns the interpretations of `click`, considering only about `contextSide` × `contextSide` pixels around it.
    virtual std::vector<MaskCandidate> segmentClick(Point click, int contextSide) const = 0;
};

}  // namespace dn
