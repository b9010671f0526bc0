#include "core/project/editing/accept.h"

#include <ranges>
#include <set>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/project/editing/paint.h"
#include "core/project/labels/fill.h"

namespace dn {
namespace {

/// Returns the editable object of `classId` that the predicted `region` is merged into, if any. Reusing it
/// keeps its id and attributes, and the remaining sliver around it does not become a separate object.
ObjectPtr findMatchingObject(const LabelEditor& editor, const Region& region, ClassId classId,
                             const ClassLookupTable<ClassId>& idRemap, MergePolicy mergePolicy) {
    if (editor.objects().empty()) return nullptr;
    std::map<ObjectId, std::int64_t> overlapByIndex;
    for (const Span& span : region) {
        forEachRun(editor.labels(), span, [&](Span run, PixelLabel label) {
            if (idRemap[label.classId] == classId && label.object != 0) overlapByIndex[label.object] += run.x1 - run.x0;
        });
    }
    if (overlapByIndex.empty()) return nullptr;
    const auto [index, overlap] =
        *std::ranges::max_element(overlapByIndex, {}, [](const auto& entry) { return entry.second; });
    const bool isMatch = mergePolicy == MergePolicy::scribble || 2 * overlap > computeArea(region);
    return isMatch ? editor.objects().findByIndex(index) : nullptr;
}

}  // namespace

LabelChange makeAcceptChange(const LabelEditor& editor, const Labels& predicted,
                             const ClassLookupTable<ClassId>& classMapping, const ProjectSettings& settings,
                             const ClassLookupTable<bool>& writable, const Region& area, MergePolicy mergePolicy) {
    if (predicted.classes.size() != editor.size())
        throw Error(i18n::tr("the prediction is {} x {} pixels, but the image is {} x {}", predicted.classes.width(),
                             predicted.classes.height(), editor.size().width, editor.size().height));
    const auto background = settings.findBackground();
    LabelRunCollector collector;
    bool hasObjectIds = false;
    for (const Span& span : area) {
        // Scanning the classes first skips the object map under the background, which is two thirds of the bytes.
        scanRuns(predicted.classes.row(span.y), span.x0, span.x1, [&](int begin, int end, ClassId modelClassId) {
            const ClassId id = classMapping[modelClassId];
            if (id == background) return collector.add({span.y, begin, end}, {id});
            forEachRun(predicted, {span.y, begin, end}, [&](Span run, PixelLabel label) {
                hasObjectIds = hasObjectIds || label.object != 0;
                if (id != unpaintedId) collector.add(run, {id, label.object});
            });
        });
    }

    const ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
    ObjectAllocator allocator(editor.objects());
    std::vector<Fill> fills;
    std::map<RecordId, std::size_t> fillIndexByObject;
    for (const auto& [label, predictedRegion] : collector.takeRegions()) {
        const auto [predictedObject, classId] = label;
        Region region = selectWritablePixels(editor, predictedRegion, writable);
        if (region.empty()) continue;
        if (!settings.isObjectClass(classId) || (predictedObject == 0 && hasObjectIds)) {
            fills.emplace_back(std::move(region), ObjectRecord{.classId = classId});
            continue;
        }
        const ObjectPtr match = findMatchingObject(editor, predictedRegion, classId, idRemap, mergePolicy);
        if (!match) {
            fills.emplace_back(std::move(region), allocator.allocate({.classId = classId}));
        } else if (!match->isLocked && !match->isHidden) {
            const auto [entry, isNew] = fillIndexByObject.try_emplace(match->id, fills.size());
            if (isNew) fills.emplace_back(Region(), *match);
            fills[entry->second].region = uniteRegions(fills[entry->second].region, region);
        }
    }
    return makeFillChange(editor.layers(), std::move(fills), Author::model,
                          [&writable](const ObjectRecord& object) { return isWritable(object, writable); });
}

}  // namespace dn
