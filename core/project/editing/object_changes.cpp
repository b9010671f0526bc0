#include "core/project/editing/object_changes.h"

#include "core/domain/tr.h"

namespace dn {
namespace {

void translateObject(ObjectRecord& object, Point offset, Size imageSize) {
    Geometry geometry = object.geometry;
    for (auto& part : geometry.parts) {
        for (PointF& vertex : part) vertex = {vertex.x + offset.x, vertex.y + offset.y};
    }
    object.setGeometry(std::move(geometry), translateRegion(object.region, offset, imageSize), object.author);
}

/// A copy exactly on its original would be invisible, so it is shifted diagonally.
Point choosePasteOffset(const LabelLayers& layers, ObjectSpan objects) {
    constexpr int stepLength = 10;
    constexpr int maxStepCount = 100;
    const Box bounds = computeTotalBounds(objects);
    const Box imageBounds = Box::fromSize(layers.size());
    // Vertices may lie outside their image; that alone must not shift a copy.
    const bool fits = std::ranges::all_of(objects, [&imageBounds](const ObjectPtr& object) {
        const Box box = object->computeBounds();
        return object->region.empty() ? imageBounds.contains(box.center()) : intersect(box, imageBounds) == box;
    });
    for (int step = 0; step <= maxStepCount; ++step) {
        const int shift = (step + 1) / 2 * (step % 2 == 0 ? -stepLength : stepLength);
        const Point offset = step == 0 && fits ? Point{} : clampOffset(bounds, {shift, shift}, layers.size());
        const Box box = objects.front()->computeBounds().translated(offset.x, offset.y);
        if (!std::ranges::contains(layers.objects.listInBox(box), box, &ObjectRecord::computeBounds)) return offset;
    }
    return clampOffset(bounds, {}, layers.size());
}

}  // namespace

bool isObjectVisible(const ObjectRecord& object, const ProjectSettings& settings,
                     const ClassLookupTable<ClassId>& idRemap) {
    const ClassId id = idRemap[object.classId];
    return !object.isHidden && id != unpaintedId && !settings.hidden.contains(id);
}

LabelChange makeUpdateChange(ObjectSpan objects, const std::function<void(ObjectRecord&)>& update) {
    LabelChange change;
    for (const ObjectPtr& object : objects) {
        ObjectRecord updated = *object;
        update(updated);
        change.replaceObject(object, std::move(updated));
    }
    return change;
}

LabelChange makeRemovalChange(ObjectSpan objects) {
    LabelChange change;
    for (const ObjectPtr& object : objects) change.removeObject(object);
    return change;
}

LabelChange makeRelabelChange(const LabelLayers& layers, const ProjectSettings& settings, ObjectSpan objects,
                              ClassId id) {
    LabelChange change = makeUpdateChange(objects, [id](ObjectRecord& object) { object.classId = id; });
    if (settings.isObjectClass(id)) return change;
    Region region;
    for (const ObjectPtr& object : objects) {
        region.append_range(object->region);
        if (!object->region.empty()) change.removeObject(object);
    }
    change.fillRegion(layers.regions, normalizeRegion(std::move(region)), id);
    return change;
}

LabelChange makeMergeChange(ObjectSpan objects) {
    if (objects.size() < 2) return {};
    ObjectRecord merged = *objects.front();
    Region region;
    Geometry polygon{GeometryKind::polygon};
    bool isPolygon = true;
    for (const ObjectPtr& object : objects) {
        if (object->region.empty()) throw Error(i18n::tr("object {} has no mask to merge", object->id));
        region.append_range(object->region);
        polygon.parts.append_range(object->geometry.parts);
        isPolygon = isPolygon && object->geometry.kind == GeometryKind::polygon;
        merged.attributes.insert(object->attributes.begin(), object->attributes.end());
    }
    merged.setGeometry(isPolygon ? std::move(polygon) : Geometry{}, normalizeRegion(std::move(region)), Author::person);
    LabelChange change = makeRemovalChange(objects.subspan(1));
    change.replaceObject(objects.front(), std::move(merged));
    return change;
}

Box computeTotalBounds(ObjectSpan objects) {
    Box bounds;
    for (const ObjectPtr& object : objects) bounds = unite(bounds, object->computeBounds());
    return bounds;
}

Point clampOffset(const Box& bounds, Point offset, Size imageSize) {
    return {std::max(std::min(offset.x, imageSize.width - bounds.x1), -bounds.x0),
            std::max(std::min(offset.y, imageSize.height - bounds.y1), -bounds.y0)};
}

LabelChange makeMoveChange(ObjectSpan objects, Point offset, Size imageSize) {
    offset = clampOffset(intersect(computeTotalBounds(objects), Box::fromSize(imageSize)), offset, imageSize);
    if (offset == Point{}) return {};
    return makeUpdateChange(objects, [&](ObjectRecord& object) { translateObject(object, offset, imageSize); });
}

LabelChange makePasteChange(const LabelLayers& layers, std::vector<ObjectPtr> objects) {
    if (objects.empty()) return {};
    std::ranges::sort(objects, [](const ObjectPtr& a, const ObjectPtr& b) { return isBeneath(*a, *b); });
    const Point offset = choosePasteOffset(layers, objects);
    ObjectAllocator allocator(layers.objects);
    LabelChange change;
    for (const ObjectPtr& object : objects) {
        ObjectRecord copy = *object;
        translateObject(copy, offset, layers.size());
        copy.source = {};
        copy.isHidden = copy.isLocked = false;
        if (copy.region.empty() != object->region.empty() ||
            intersect(copy.computeBounds(), Box::fromSize(layers.size())).empty())
            continue;
        change.addObject(allocator.allocate(std::move(copy)));
    }
    return change;
}

}  // namespace dn
