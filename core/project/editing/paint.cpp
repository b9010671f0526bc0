#include "core/project/editing/paint.h"

#include "core/project/labels/fill.h"

namespace dn {
namespace {

/// Returns the z-order that puts the new `object` beneath the smaller objects that it would mostly cover.
int chooseZOrder(const ObjectList& objects, const ObjectRecord& object) {
    const std::int64_t area = computeArea(object.region);
    for (const ObjectPtr& other : objects.listInBox(computeBounds(object.region))) {
        const std::int64_t otherArea = computeArea(other->region);
        if (otherArea < area && 2 * computeArea(intersectRegions(other->region, object.region)) > otherArea)
            return other->zOrder - 1;
    }
    return object.zOrder;
}

/// Returns the change that adds, replaces or, if it has no pixels, removes `object`.
LabelChange storeObject(const ObjectList& objects, ObjectRecord object) {
    LabelChange change;
    const ObjectPtr existing = objects.findById(object.id);
    if (object.region.empty()) {
        if (existing && !existing->region.empty()) change.removeObject(existing);
    } else if (existing) {
        change.replaceObject(existing, std::move(object));
    } else {
        change.addObject(std::move(object));
    }
    return change;
}

LabelChange makeWritableFillChange(const LabelEditor& editor, Fill fill, const ClassLookupTable<bool>& writable) {
    std::vector<Fill> fills;
    fills.push_back(std::move(fill));
    return makeFillChange(editor.layers(), std::move(fills), Author::person,
                          [&writable](const ObjectRecord& object) { return isWritable(object, writable); });
}

/// Erases only what is on top, so that the objects beneath it stay whole.
LabelChange makeTopLayerEraseChange(const LabelEditor& editor, const Region& region) {
    LabelRunCollector collector;
    for (const Span& span : region)
        forEachRun(editor.labels(), span, [&](Span run, PixelLabel label) { collector.add(run, {0, label.object}); });
    LabelChange change;
    for (const auto& [label, visibleRegion] : collector.takeRegions()) {
        if (const ObjectPtr& object = editor.objects().findByIndex(label.first)) {
            ObjectRecord erased = *object;
            erased.setRegion(subtractRegion(object->region, visibleRegion), Author::person);
            change.append(storeObject(editor.objects(), std::move(erased)));
        } else {
            change.fillRegion(editor.layers().regions, visibleRegion, unpaintedId);
        }
    }
    return change;
}

}  // namespace

ClassLookupTable<bool> getWritableClasses(const ProjectSettings& settings, OverwritePolicy overwritePolicy) {
    const ClassLookupTable<ClassId> currentIds = settings.computeIdRemap();
    const auto background = settings.findBackground();
    ClassLookupTable<bool> writable{};
    std::ranges::transform(currentIds, writable.begin(), [&](ClassId id) {
        if (id == unpaintedId) return true;
        if (settings.locked.contains(id)) return false;
        if (id == background) return overwritePolicy != OverwritePolicy::unpainted;
        return overwritePolicy == OverwritePolicy::everything && !settings.hidden.contains(id);
    });
    return writable;
}

ClassLookupTable<bool> findUnpaintedIds(const ProjectSettings& settings) {
    ClassLookupTable<bool> unpainted{};
    std::ranges::transform(settings.computeIdRemap(), unpainted.begin(), [](ClassId id) { return id == unpaintedId; });
    return unpainted;
}

Region selectWritablePixels(const LabelEditor& editor, const Region& region, const ClassLookupTable<bool>& writable) {
    Region result;
    for (const Span& span : region) {
        forEachRun(editor.labels(), span, [&](Span run, PixelLabel label) {
            const ObjectPtr& object = editor.objects().findByIndex(label.object);
            if (object ? isWritable(*object, writable) : writable[label.classId]) appendSpan(result, run);
        });
    }
    return result;
}

ObjectRecord createPaintTarget(const LabelEditor& editor, const ProjectSettings& settings, ClassId id) {
    const ObjectRecord target{.classId = id};
    return settings.isObjectClass(id) ? ObjectAllocator(editor.objects()).allocate(target) : target;
}

LabelChange makePaintChange(const LabelEditor& editor, const ProjectSettings& settings, const Region& region,
                            ObjectRecord target, OverwritePolicy overwritePolicy) {
    if (target.id != 0 && settings.allowsOverlap) {
        target.setRegion(uniteRegions(target.region, region), Author::person);
        return storeObject(editor.objects(), std::move(target));
    }
    const ClassLookupTable<bool> writable = getWritableClasses(settings, overwritePolicy);
    Region paintedRegion;
    for (const Span& span : selectWritablePixels(editor, region, writable)) {
        forEachRun(editor.labels(), span, [&](Span run, PixelLabel label) {
            if (label != PixelLabel{target.classId, target.index}) appendSpan(paintedRegion, run);
        });
    }
    if (target.classId == unpaintedId && settings.allowsOverlap) return makeTopLayerEraseChange(editor, paintedRegion);
    return makeWritableFillChange(editor, {std::move(paintedRegion), std::move(target)}, writable);
}

LabelChange makeReshapeChange(const LabelEditor& editor, const ProjectSettings& settings, ObjectRecord object,
                              const Region& region, Author author, Geometry geometry) {
    const ClassLookupTable<bool> writable = getWritableClasses(settings, OverwritePolicy::background);
    Region gainedRegion = subtractRegion(region, object.region);
    if (!settings.allowsOverlap) gainedRegion = selectWritablePixels(editor, gainedRegion, writable);
    Region newRegion = uniteRegions(intersectRegions(object.region, region), gainedRegion);
    if (geometry.kind == GeometryKind::polygon && newRegion != region) geometry = {};
    if (geometry.kind == GeometryKind::mask) {
        object.setRegion(std::move(newRegion), author);
    } else if (geometry != object.geometry || newRegion != object.region) {
        object.setGeometry(std::move(geometry), std::move(newRegion), author);
    }

    LabelChange change;
    if (!settings.allowsOverlap) {
        change = makeWritableFillChange(editor, {std::move(gainedRegion), {.classId = unpaintedId}}, writable);
    } else if (!editor.objects().findById(object.id)) {
        object.zOrder = chooseZOrder(editor.objects(), object);
    }
    change.append(storeObject(editor.objects(), std::move(object)));
    return change;
}

ObjectPtr findTouchingObject(const LabelEditor& editor, const Region& region, ClassId classId,
                             const ClassLookupTable<ClassId>& idRemap, RecordId excludedId) {
    ObjectPtr result;
    for (const Span& span : region) {
        const Box neighborhood =
            intersect(Box{span.x0, span.y, span.x1, span.y + 1}.expanded(1), Box::fromSize(editor.size()));
        for (int y = neighborhood.y0; y < neighborhood.y1; ++y) {
            forEachRun(editor.labels(), {y, neighborhood.x0, neighborhood.x1}, [&](Span, PixelLabel label) {
                const ObjectPtr& object = editor.objects().findByIndex(label.object);
                if (object && idRemap[object->classId] == classId && object->id != excludedId && !object->isLocked &&
                    !object->isHidden)
                    result = object;
            });
        }
        if (result) break;
    }
    return result;
}

ClassLookupTable<std::int64_t> countPixelsPerClass(const Labels& labels, const Region& region) {
    ClassLookupTable<std::int64_t> areas{};
    for (const Span& span : region) {
        forEachRun(labels, span, [&areas](Span run, PixelLabel label) { areas[label.classId] += run.x1 - run.x0; });
    }
    return areas;
}

}  // namespace dn
