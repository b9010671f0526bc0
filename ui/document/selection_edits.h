#pragma once

#include "core/project/editing/object_changes.h"
#include "ui/document/workspace.h"

namespace dn::ui {

/// One undo step that changes whole objects of the current image.
struct ObjectEdit {
    QString text;
    /// Receives the current versions of the objects, at least one, as records. It may run later; see Edit.
    std::function<LabelChange(const LabelEditor&, const ProjectSettings&, const std::vector<ObjectPtr>&)> makeChange;
    bool includesProtected = false;  ///< Whether it applies to locked and hidden objects too.
    /// The class to preview while it is queued. `unpaintedId` means that the edit erases.
    std::optional<ClassId> previewClass;
};

/// Submits `edit` for `objects`, which it identifies by id. Class regions among them become records. Locked and hidden
/// objects are skipped with a status message.
bool submitObjectEdit(Workspace& workspace, std::vector<ObjectPtr> objects, ObjectEdit edit);

/// Submits an edit that calls `update` on a copy of each object.
bool updateObjects(Workspace& workspace, std::vector<ObjectPtr> objects, const QString& text,
                   std::function<void(ObjectRecord&)> update);

void setObjectsHidden(Workspace& workspace, std::vector<ObjectPtr> objects, bool hidden);
void setObjectsLocked(Workspace& workspace, std::vector<ObjectPtr> objects, bool locked);
void relabelSelection(Workspace& workspace, ClassId id);

/// Adds copies of `objects`, and selects them unless the edit is queued.
void pasteObjects(Workspace& workspace, std::vector<ObjectPtr> objects);

}  // namespace dn::ui
