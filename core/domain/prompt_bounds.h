#pragma once

#include "core/domain/model.h"
#include "core/domain/points.h"

namespace dn {

/// Returns the bounding box of the prompt's included points, and of its box or initial mask.
inline Box computePromptBounds(const Prompt& prompt) {
    return unite(prompt.initialMask ? prompt.initialMask->box : prompt.box.value_or(Box{}),
                 computeBoundingBox(prompt.include));
}

}  // namespace dn
