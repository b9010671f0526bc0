#pragma once

#include "core/project/labels/annotation.h"
#include "core/project/labels/label_change.h"

namespace dn {

/// A version of an image's annotation, as the changes that produce it from a base. Copying it copies no labels, so the
/// GUI thread passes it to workers without blocking, and keeps it for unloaded images.
struct Revision {
    std::shared_ptr<const LabelLayers> base = std::make_shared<const LabelLayers>();
    std::vector<std::shared_ptr<const LabelChange>> changes;
    ImageStatus status = ImageStatus::untouched;
    std::vector<Box> approvedBoxes;
    RecordId nextObjectId = 1;  ///< Also exceeds the ids of undone changes.

    Size size() const { return base->size(); }
    LabelLayers buildLayers() const;
    Annotation buildAnnotation() const;
};

/// Returns the net change between two revisions of one base.
LabelChange computeChangeBetween(const Revision& from, const Revision& to);

}  // namespace dn
