#pragma once

#include "core/project/editing/label_editor.h"

namespace dn {

/// Which existing object of its class a predicted object is merged into.
enum class MergePolicy : std::uint8_t {
    majority,  ///< One that covers more than half of it.
    scribble,  ///< The one that covers most of it, however little that is.
};

/// Returns the change that accepts `predicted` in the normalized `area`, where the top label's class is `writable`.
/// `classMapping` maps each predicted id to a project class, or to `unpaintedId` to discard it. Each predicted object
/// becomes an object; if the prediction has none, each class becomes one. Small fragments without a predicted object id
/// get only their class.
LabelChange makeAcceptChange(const LabelEditor& editor, const Labels& predicted,
                             const ClassLookupTable<ClassId>& classMapping, const ProjectSettings& settings,
                             const ClassLookupTable<bool>& writable, const Region& area,
                             MergePolicy mergePolicy = MergePolicy::majority);

}  // namespace dn
