#include "core/project/labels/fill.h"

#include <set>

namespace dn {
namespace {

/// An index stands for the object that has it. If it has several classes, the other classes become new objects.
std::vector<Fill> assignObjects(const ObjectList& objects, RegionsByLabel regions) {
    ObjectList reserved = objects;
    const bool usesIndexAsId = objects.nextId() == 1;
    std::vector<Fill> fills;
    std::vector<std::size_t> fillsWithoutIndex;
    std::set<ObjectId> usedIndices;
    for (auto& [label, region] : regions) {
        const auto [index, classId] = label;
        const ObjectPtr& existing = objects.findByIndex(index);
        ObjectRecord target{.classId = classId};
        if (index == 0) {
            // A class region.
        } else if (existing && existing->classId == classId) {
            target = *existing;
        } else if (!existing && usedIndices.insert(index).second) {
            target.id = usesIndexAsId ? index : reserved.nextId();
            target.index = index;
            if (!objects.empty()) target.zOrder = ObjectAllocator(reserved).allocateZOrder();
            reserved.insert(std::make_shared<const ObjectRecord>(target));
        } else {
            fillsWithoutIndex.push_back(fills.size());
        }
        fills.emplace_back(std::move(region), std::move(target));
    }
    ObjectAllocator allocator(reserved);
    for (const std::size_t fill : fillsWithoutIndex) fills[fill].target = allocator.allocate(fills[fill].target);
    return fills;
}

RegionsByLabel collectChangedRegions(const Labels& original, const Labels& edited) {
    LabelRunCollector collector;
    for (int y = 0; y < edited.classes.height(); ++y) {
        forEachRun(edited, {y, 0, edited.classes.width()}, [&](Span span, PixelLabel label) {
            forEachRun(original, span, [&](Span run, PixelLabel originalLabel) {
                if (originalLabel != label) collector.add(run, label);
            });
        });
    }
    return collector.takeRegions();
}

/// Relabels the objects whose visible pixels all have another class in `regions`, and removes those pixels from it.
LabelChange extractRelabelChange(const ObjectList& objects, const Labels& original, RegionsByLabel& regions) {
    LabelChange change;
    for (auto& [label, region] : regions) {
        const ObjectPtr& object = objects.findByIndex(label.first);
        if (!object || object->classId == label.second) continue;
        Region visibleRegion;
        for (const Span& span : object->region) {
            forEachRun(original, span, [&](Span run, PixelLabel runLabel) {
                if (runLabel.object == object->index) appendSpan(visibleRegion, run);
            });
        }
        if (visibleRegion.empty() || !subtractRegion(visibleRegion, region).empty()) continue;
        ObjectRecord relabeled = *object;
        relabeled.classId = label.second;
        change.replaceObject(object, std::move(relabeled));
        region = subtractRegion(region, visibleRegion);
    }
    return change;
}

}  // namespace

LabelChange makeFillChange(const LabelLayers& layers, std::vector<Fill> fills, Author author,
                           const std::function<bool(const ObjectRecord&)>& isEditable) {
    Region filledRegion;
    for (const Fill& fill : fills) filledRegion.append_range(fill.region);
    filledRegion = normalizeRegion(std::move(filledRegion));

    LabelChange change;
    for (const ObjectPtr& object : layers.objects.listInBox(computeBounds(filledRegion))) {
        if (!isEditable(*object) || intersectRegions(object->region, filledRegion).empty()) continue;
        ObjectRecord cut = *object;
        cut.setRegion(subtractRegion(object->region, filledRegion), object->author);
        if (cut.region.empty()) {
            change.removeObject(object);
        } else {
            change.replaceObject(object, std::move(cut));
        }
    }
    for (auto& [region, target] : fills) {
        if (region.empty()) continue;
        change.fillRegion(layers.regions, region, target.id == 0 ? target.classId : unpaintedId);
        if (target.id == 0) continue;
        target.setRegion(uniteRegions(subtractRegion(target.region, filledRegion), region), author);
        if (const ObjectPtr existing = layers.objects.findById(target.id)) {
            change.replaceObject(existing, std::move(target));
        } else {
            change.addObject(std::move(target));
        }
    }
    return change;
}

void applyLabelMaps(LabelLayers& layers, const Labels& original, const Labels& edited, CoveredPixels coveredPixels) {
    RegionsByLabel regions = collectChangedRegions(original, edited);
    extractRelabelChange(layers.objects, original, regions).apply(layers);
    const auto isEditable = [coveredPixels](const ObjectRecord&) { return coveredPixels == CoveredPixels::remove; };
    makeFillChange(layers, assignObjects(layers.objects, std::move(regions)), Author::unknown, isEditable)
        .apply(layers);
}

LabelLayers makeLabelLayers(const Labels& labels) {
    LabelLayers layers = makeUnpaintedLayers(labels.classes.size());
    LabelRunCollector collector;
    for (int y = 0; y < labels.classes.height(); ++y) {
        forEachRun(labels, {y, 0, labels.classes.width()}, [&](Span span, PixelLabel label) {
            if (label.object == 0 || label.classId >= maxClasses) {
                layers.regions.fill(span, label.classId);
            } else {
                collector.add(span, label);
            }
        });
    }
    for (auto& [region, object] : assignObjects({}, collector.takeRegions())) {
        object.region = std::move(region);
        layers.objects.insert(std::make_shared<const ObjectRecord>(std::move(object)));
    }
    return layers;
}

}  // namespace dn
