#include "core/project/labels/label_layers.h"

namespace dn {
namespace {

void fillLabelSpan(Labels& labels, Span span, PixelLabel label) {
    std::fill_n(&labels.classes.at(span.x0, span.y), span.x1 - span.x0, label.classId);
    std::fill_n(&labels.objects.at(span.x0, span.y), span.x1 - span.x0, label.object);
}

}  // namespace

Labels flattenLayers(const LabelLayers& layers, std::optional<ClassId> background) {
    Labels labels{LabelMap(layers.size(), unpaintedId), ObjectMap(layers.size())};
    layers.regions.forEachRun([&labels](Span span, ClassId id) {
        if (id != unpaintedId) std::fill_n(&labels.classes.at(span.x0, span.y), span.x1 - span.x0, id);
    });
    for (const ObjectPtr& object : layers.objects.list()) {
        const bool isObject = object->classId != ignoreId && object->classId != background;
        const PixelLabel label{object->classId, isObject ? object->index : ObjectId{0}};
        for (const Span& span : object->region) fillLabelSpan(labels, span, label);
    }
    return labels;
}

void redrawLabels(Labels& labels, const LabelLayers& layers, const Region& region,
                  const std::function<bool(const ObjectRecord&)>& isHidden) {
    for (const Span& span : region)
        layers.regions.forEachRun(span, [&labels](Span run, ClassId id) { fillLabelSpan(labels, run, {id}); });
    std::vector<ObjectPtr> objects = layers.objects.listInBox(computeBounds(region));
    std::ranges::stable_partition(objects, [&isHidden](const ObjectPtr& object) { return isHidden(*object); });
    for (const ObjectPtr& object : objects) {
        for (const Span& span : intersectRegions(object->region, region))
            fillLabelSpan(labels, span, {object->classId, object->index});
    }
}

ClassLookupTable<bool> findPresentIds(const LabelLayers& layers) {
    ClassLookupTable<bool> present = layers.regions.findPresentIds();
    for (const ObjectPtr& object : layers.objects.list()) present[object->classId] = true;
    return present;
}

void remapClassIds(LabelLayers& layers, const ClassLookupTable<ClassId>& idRemap) {
    layers.regions.remap(idRemap);
    for (const ObjectPtr& object : layers.objects.list()) {
        const ClassId id = idRemap[object->classId];
        if (id == object->classId) continue;
        layers.objects.erase(object->id);
        if (id == unpaintedId) continue;
        auto relabeled = std::make_shared<ObjectRecord>(*object);
        relabeled->classId = id;
        layers.objects.insert(std::move(relabeled));
    }
}

}  // namespace dn
