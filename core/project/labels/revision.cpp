#include "core/project/labels/revision.h"

#include <ranges>

namespace dn {

LabelLayers Revision::buildLayers() const {
    LabelLayers layers = *base;
    for (const auto& change : changes) change->apply(layers);
    layers.objects.reserveIds(nextObjectId);
    return layers;
}

Annotation Revision::buildAnnotation() const {
    return isLabeled(status) ? Annotation{status, buildLayers(), approvedBoxes} : Annotation{status};
}

LabelChange computeChangeBetween(const Revision& from, const Revision& to) {
    const auto [firstUndone, firstNew] = std::ranges::mismatch(from.changes, to.changes);
    LabelChange result;
    for (const auto& change : std::ranges::subrange(firstUndone, from.changes.end()) | std::views::reverse)
        result.append(change->inverted());
    for (const auto& change : std::ranges::subrange(firstNew, to.changes.end())) result.append(*change);
    return result;
}

}  // namespace dn
