#pragma once

#include <map>

#include "core/project/labels/label_layers.h"

namespace dn {

/// A reversible edit of LabelLayers. Its size depends on the objects and outlines that it touches, not on the image.
class LabelChange {
public:
    /// `before` is null for an added object, and `after` for a removed one.
    struct ObjectChange {
        ObjectPtr before;
        ObjectPtr after;
    };

    /// A change of LabelLayers::regions.
    struct RunChange {
        Span span;
        ClassId before = 0;
        ClassId after = 0;
    };

    /// `object` comes from an ObjectAllocator.
    void addObject(ObjectRecord object);
    /// `after` has the id and the index of `before`.
    void replaceObject(const ObjectPtr& before, ObjectRecord after);
    void removeObject(const ObjectPtr& object);

    /// Sets `region` of `regions` to class `id`. Regions of one change must not overlap.
    void fillRegion(const RunLengthMap& regions, const Region& region, ClassId id);

    /// Appends a change that was made for the result of this one.
    void append(const LabelChange& later);
    LabelChange inverted() const;

    bool empty() const { return objects_.empty() && runs_.empty(); }
    const std::map<RecordId, ObjectChange>& objects() const { return objects_; }
    const std::vector<RunChange>& runs() const { return runs_; }

    /// False if it only hides, shows, locks or unlocks objects.
    bool changesContent() const;

    /// Returns the normalized pixels whose flat labels may change.
    Region computeDirtyRegion() const;

    void apply(LabelLayers& layers) const;

private:
    void addObjectChange(const ObjectChange& change);

    std::map<RecordId, ObjectChange> objects_;
    std::vector<RunChange> runs_;
};

}  // namespace dn
