#include "ui/document/selection_edits.h"

#include <ranges>

#include "ui/document/label_edits.h"
#include "ui/document/object_edits.h"

namespace dn::ui {
namespace {

QString applyObjectEdit(Workspace& workspace, Document& document, const ProjectSettings& settings,
                        const std::vector<ObjectPtr>& references, const ObjectEdit& edit) {
    const ClassLookupTable<ClassId> idRemap = settings.computeIdRemap();
    const ClassLookupTable<bool> writable = getWritableClasses(settings, OverwritePolicy::everything);
    std::vector<ObjectPtr> objects;
    for (const ObjectPtr& reference : references) {
        if (ObjectPtr object = findCurrentVersion(document, idRemap, reference)) objects.push_back(std::move(object));
    }
    const auto skippedCount = static_cast<int>(std::erase_if(
        objects, [&](const ObjectPtr& object) { return !edit.includesProtected && !isWritable(*object, writable); }));
    if (skippedCount > 0)
        emit workspace.statusMessage(Workspace::tr("Locked or hidden objects were not changed: %1").arg(skippedCount));
    if (objects.empty()) return {};

    const std::vector<ObjectPtr> records = draftAsRecords(document, objects);
    std::vector<ObjectPtr> selectedRecords;  // A selected class region stays selected as its record.
    for (const auto& [object, record] : std::views::zip(objects, records)) {
        if (object != record && workspace.selection().contains(*object)) selectedRecords.push_back(record);
    }
    LabelChange change = edit.makeChange(document.labelEditor(), settings, records);
    if (change.empty()) {
        document.discardDraft();
        return {};
    }
    document.commitChange(edit.text, std::move(change));
    if (&document == workspace.navigator().document() && !selectedRecords.empty())
        workspace.selection().add(selectedRecords);
    return {};
}

void setObjectFlag(Workspace& workspace, std::vector<ObjectPtr> objects, const QString& text, bool ObjectRecord::* flag,
                   bool value) {
    const auto makeChange = [flag, value](const LabelEditor&, const ProjectSettings&, ObjectSpan records) {
        return makeUpdateChange(records, [&](ObjectRecord& object) { object.*flag = value; });
    };
    submitObjectEdit(workspace, std::move(objects), {text, makeChange, true});
}

}  // namespace

bool submitObjectEdit(Workspace& workspace, std::vector<ObjectPtr> objects, ObjectEdit edit) {
    const Document* currentDocument = workspace.navigator().document();
    if (objects.empty() || currentDocument == nullptr) return false;
    Edit submitted{.text = edit.text, .erases = edit.previewClass == unpaintedId};
    if (edit.previewClass && currentDocument->hasQueuedEdits()) {
        submitted.preview.classId = *edit.previewClass;
        for (const ObjectPtr& object : objects) submitted.preview.region.append_range(object->region);
    }
    submitted.apply = [&workspace, objects = std::move(objects), edit = std::move(edit)](
                          Document& document, const ProjectSettings& settings) {
        return applyObjectEdit(workspace, document, settings, objects, edit);
    };
    return submitEdit(workspace, std::move(submitted));
}

bool updateObjects(Workspace& workspace, std::vector<ObjectPtr> objects, const QString& text,
                   std::function<void(ObjectRecord&)> update) {
    auto makeChange = [update = std::move(update)](const LabelEditor&, const ProjectSettings&, ObjectSpan records) {
        return makeUpdateChange(records, update);
    };
    return submitObjectEdit(workspace, std::move(objects), {text, std::move(makeChange)});
}

void setObjectsHidden(Workspace& workspace, std::vector<ObjectPtr> objects, bool hidden) {
    setObjectFlag(workspace, std::move(objects), hidden ? Workspace::tr("Hide objects") : Workspace::tr("Show objects"),
                  &ObjectRecord::isHidden, hidden);
}

void setObjectsLocked(Workspace& workspace, std::vector<ObjectPtr> objects, bool locked) {
    setObjectFlag(workspace, std::move(objects),
                  locked ? Workspace::tr("Lock objects") : Workspace::tr("Unlock objects"), &ObjectRecord::isLocked,
                  locked);
}

void relabelSelection(Workspace& workspace, ClassId id) {
    if (workspace.selection().objects().empty() || !prepareClassForPainting(workspace, id)) return;
    const auto makeChange = [id](const LabelEditor& editor, const ProjectSettings& settings, ObjectSpan records) {
        return makeRelabelChange(editor.layers(), settings, records, id);
    };
    submitObjectEdit(workspace, workspace.selection().objects(),
                     {.text = Workspace::tr("Relabel"), .makeChange = makeChange, .previewClass = id});
}

void pasteObjects(Workspace& workspace, std::vector<ObjectPtr> objects) {
    const ClassLookupTable<ClassId> idRemap = workspace.session().settings().computeIdRemap();
    std::set<ClassId> classIds;
    for (ObjectPtr& object : objects) {
        auto copy = std::make_shared<ObjectRecord>(*object);
        copy->classId = *classIds.insert(idRemap[object->classId]).first;
        object = std::move(copy);
    }
    if (classIds.contains(unpaintedId)) {
        emit workspace.statusMessage(Workspace::tr("Not pasted: the class of a copied object has been deleted."));
        return;
    }
    if (!std::ranges::all_of(classIds, [&](ClassId id) { return prepareClassForPainting(workspace, id); })) return;
    const QString text = Workspace::tr("Paste objects");
    const auto apply = [&workspace, objects = std::move(objects), text](Document& document, const ProjectSettings&) {
        LabelChange change = makePasteChange(document.layers(), objects);
        auto copies = change.objects() | std::views::values | std::views::transform(&LabelChange::ObjectChange::after) |
                      std::ranges::to<std::vector>();
        const std::size_t missingCount = objects.size() - copies.size();
        document.commitChange(text, std::move(change));
        if (!document.isApplyingQueuedEdit()) workspace.selection().select(std::move(copies));
        return missingCount == 0
                   ? QString()
                   : Workspace::tr("Objects that lie outside this image were not pasted: %1").arg(missingCount);
    };
    submitEdit(workspace, {.text = text, .apply = apply});
}

}  // namespace dn::ui
