#include "core/project/labels/final_labels.h"

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/image/objects.h"
#include "core/project/labels/fill.h"

namespace dn {
namespace {

void ignoreOutsideBoxes(LabelLayers& layers, const std::vector<Box>& boxes) {
    Region outside = boxToRegion(Box::fromSize(layers.size()));
    for (const Box& box : boxes)
        outside = subtractRegion(outside, boxToRegion(intersect(box, Box::fromSize(layers.size()))));
    for (const ObjectPtr& object : layers.objects.list()) {
        const auto touchesObject = [bounds = object->computeBounds()](const Box& box) {
            return !intersect(box, bounds).empty();
        };
        if (std::ranges::none_of(boxes, touchesObject)) layers.objects.erase(object->id);
    }
    makeFillChange(layers, {{std::move(outside), {.classId = ignoreId}}}, Author::unknown, [](const ObjectRecord&) {
        return true;
    }).apply(layers);
}

bool isForegroundId(int id, std::optional<ClassId> background) { return id < maxClasses && id != background; }

/// Returns the connected class regions that count as objects.
std::vector<ObjectPtr> listRegionObjects(const LabelLayers& layers, std::optional<ClassId> background) {
    const CountedObjects counted = countObjects(flattenLayers(layers, background), background);
    const std::size_t recordCount = counted.originalIds.size();
    std::vector<ObjectRecord> regions(counted.objects.size() - recordCount);
    for (int y = 0; y < layers.size().height; ++y) {
        forEachRun(counted.labels, {y, 0, layers.size().width}, [&](Span span, PixelLabel label) {
            if (label.object <= recordCount) return;
            ObjectRecord& object = regions[label.object - recordCount - 1];
            object.classId = label.classId;
            appendSpan(object.region, span);
        });
    }
    std::vector<ObjectPtr> objects;
    objects.reserve(regions.size());
    for (ObjectRecord& object : regions) objects.push_back(std::make_shared<const ObjectRecord>(std::move(object)));
    return objects;
}

}  // namespace

LabelLayers finalizeLayers(Annotation annotation, const ProjectSettings& settings) {
    LabelLayers& layers = annotation.layers;
    const bool isPartlyApproved = annotation.status != ImageStatus::approved && !annotation.approvedBoxes.empty();
    const bool isApproved = annotation.status == ImageStatus::approved || isPartlyApproved;
    if (isPartlyApproved) ignoreOutsideBoxes(layers, annotation.approvedBoxes);
    ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
    remapClassIds(layers, idRemap);

    const ClassLookupTable<bool> present = findPresentIds(layers);
    for (int id = 0; id < maxClasses; ++id) {
        if (present[id] && settings.findClass(id) == nullptr)
            throw Error(i18n::tr("the mask contains the class id {}, which the project does not declare", id));
    }
    idRemap[unpaintedId] = isApproved ? settings.findBackground().value_or(ignoreId) : ignoreId;
    layers.regions.remap(idRemap);
    return std::move(layers);
}

Labels flattenFinalLayers(const LabelLayers& layers, std::optional<ClassId> background) {
    Labels labels = flattenLayers(layers, background);
    if (!background) return labels;
    for (const ObjectPtr& object : layers.objects.list()) {
        if (!isBoxWithoutMask(*object) || object->classId == background) continue;
        const Box box = intersect(object->computeBounds(), labels.classes.bounds());
        for (int y = box.y0; y < box.y1; ++y)
            std::ranges::replace(std::span(&labels.classes.at(box.x0, y), box.width()), *background, ignoreId);
    }
    return labels;
}

Labels finalizeLabels(Annotation annotation, const ProjectSettings& settings) {
    return flattenFinalLayers(finalizeLayers(std::move(annotation), settings), settings.findBackground());
}

std::vector<ObjectPtr> listCountedObjects(const LabelLayers& layers, std::optional<ClassId> background) {
    const ClassLookupTable<bool> present = layers.regions.findPresentIds();
    bool hasForegroundRegions = false;
    for (int id = 0; id < maxClasses; ++id) hasForegroundRegions |= present[id] && id != background;
    std::vector<ObjectPtr> objects =
        hasForegroundRegions ? listRegionObjects(layers, background) : std::vector<ObjectPtr>();
    for (ObjectPtr& object : layers.objects.list()) {
        if (isForegroundId(object->classId, background)) objects.push_back(std::move(object));
    }
    return objects;
}

}  // namespace dn
