#include "ui/document/object_edits.h"

#include "core/project/editing/paint.h"
#include "core/project/editing/region.h"

namespace dn::ui {
namespace {

/// Returns the current class at `pixel`, or nullopt if it is outside the image, unpainted, background or hidden.
std::optional<ClassId> findVisibleClass(const Document& document, const ProjectSettings& settings, Point pixel) {
    if (!Box::fromSize(document.size()).contains(pixel)) return std::nullopt;
    const ClassId id = settings.computeIdRemap()[getPixelLabel(document.labels(), pixel).classId];
    const ObjectPtr object = document.labelEditor().findObjectAt(pixel);
    const bool isHidden = settings.hidden.contains(id) || (object && object->isHidden);
    return id == unpaintedId || id == settings.findBackground() || isHidden ? std::nullopt : std::optional(id);
}

void draftRegionFill(Document& document, const Region& region, ClassId id) {
    LabelChange change;
    change.fillRegion(document.layers().regions, region, id);
    document.applyDraft(std::move(change));
}

}  // namespace

ObjectPtr findEditableObject(const Document& document, const ProjectSettings& settings, Point pixel) {
    const auto id = findVisibleClass(document, settings, pixel);
    if (!id || settings.locked.contains(*id)) return nullptr;
    if (const ObjectPtr object = document.labelEditor().findObjectAt(pixel)) return object->isLocked ? nullptr : object;
    return std::make_shared<const ObjectRecord>(
        ObjectRecord{.classId = *id, .region = floodFillRegion(document.labels(), pixel, settings.computeIdRemap())});
}

ObjectPtr findEditableObject(Workspace& workspace, Point pixel) {
    const Document* document = workspace.navigator().document();
    if (document == nullptr) return nullptr;
    const ProjectSettings& settings = workspace.session().settings();
    ObjectPtr object = findEditableObject(*document, settings, pixel);
    if (const auto id = findVisibleClass(*document, settings, pixel); id && !object) {
        emit workspace.statusMessage(settings.locked.contains(*id)
                                         ? Workspace::tr("This class is locked. Unlock it in the list of classes.")
                                         : Workspace::tr("This object is locked. Unlock it in the list of objects."));
    }
    return object;
}

ObjectPtr draftAsRecord(Document& document, const ObjectPtr& object) {
    return draftAsRecords(document, {object}).front();
}

std::vector<ObjectPtr> draftAsRecords(Document& document, std::vector<ObjectPtr> objects) {
    ObjectAllocator allocator(document.objects());
    LabelChange change;
    for (ObjectPtr& object : objects) {
        if (object->id != 0) continue;
        change.fillRegion(document.layers().regions, object->region, unpaintedId);
        change.addObject(allocator.allocate(*object));
        object = change.objects().rbegin()->second.after;
    }
    document.applyDraft(std::move(change));
    return objects;
}

void draftReshape(Document& document, const ProjectSettings& settings, const ObjectPtr& object, const Region& region,
                  Author author) {
    if (object->id != 0)
        return document.applyDraft(makeReshapeChange(document.labelEditor(), settings, *object, region, author));
    draftRegionFill(document, subtractRegion(object->region, region), unpaintedId);
    document.applyDraft(makePaintChange(document.labelEditor(), settings, region, {.classId = object->classId},
                                        OverwritePolicy::background));
}

}  // namespace dn::ui
