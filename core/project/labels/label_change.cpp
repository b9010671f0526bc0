#include "core/project/labels/label_change.h"

#include <ranges>

namespace dn {

void LabelChange::addObject(ObjectRecord object) {
    addObjectChange({nullptr, std::make_shared<const ObjectRecord>(std::move(object))});
}

void LabelChange::replaceObject(const ObjectPtr& before, ObjectRecord after) {
    addObjectChange({before, std::make_shared<const ObjectRecord>(std::move(after))});
}

void LabelChange::removeObject(const ObjectPtr& object) { addObjectChange({object, nullptr}); }

void LabelChange::addObjectChange(const ObjectChange& change) {
    const auto entry = objects_.try_emplace((change.before ? change.before : change.after)->id, change).first;
    auto& [before, after] = entry->second;
    after = change.after;
    if (before == after || (before && after && *before == *after)) objects_.erase(entry);
}

void LabelChange::fillRegion(const RunLengthMap& regions, const Region& region, ClassId id) {
    for (const Span& span : region) {
        regions.forEachRun(span, [&](Span run, ClassId before) {
            if (before != id) runs_.push_back({run, before, id});
        });
    }
}

void LabelChange::append(const LabelChange& later) {
    for (const ObjectChange& change : later.objects_ | std::views::values) addObjectChange(change);
    runs_.append_range(later.runs_);
}

LabelChange LabelChange::inverted() const {
    LabelChange inverse = *this;
    for (auto& [before, after] : inverse.objects_ | std::views::values) std::swap(before, after);
    std::ranges::reverse(inverse.runs_);
    for (RunChange& run : inverse.runs_) std::swap(run.before, run.after);
    return inverse;
}

bool LabelChange::changesContent() const {
    return !runs_.empty() || std::ranges::any_of(objects_ | std::views::values, [](const ObjectChange& change) {
        if (!change.before || !change.after) return true;
        ObjectRecord restored = *change.after;
        restored.isHidden = change.before->isHidden;
        restored.isLocked = change.before->isLocked;
        return restored != *change.before;
    });
}

Region LabelChange::computeDirtyRegion() const {
    Region region;
    for (const RunChange& run : runs_) region.push_back(run.span);
    for (const auto& [before, after] : objects_ | std::views::values) {
        if (before && after && before->classId == after->classId && before->zOrder == after->zOrder &&
            before->isHidden == after->isHidden) {
            region.append_range(subtractRegion(before->region, after->region));
            region.append_range(subtractRegion(after->region, before->region));
            continue;
        }
        if (before) region.append_range(before->region);
        if (after) region.append_range(after->region);
    }
    return normalizeRegion(std::move(region));
}

void LabelChange::apply(LabelLayers& layers) const {
    for (const RunChange& run : runs_) layers.regions.fill(run.span, run.after);
    // An added object may reuse the index of a removed one.
    for (const RecordId id : objects_ | std::views::keys) layers.objects.erase(id);
    for (const ObjectChange& change : objects_ | std::views::values) {
        if (change.after) layers.objects.insert(change.after);
    }
}

}  // namespace dn
