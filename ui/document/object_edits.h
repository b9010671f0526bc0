#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

// Finding and changing whole objects. The draft functions are for Edit::apply, which then calls Document::commit. They
// throw Error above 65,535 objects.

/// Returns the visible object at `pixel`. A connected class region that is not an object is returned as a mask with the
/// id 0. Null if there is neither, or if it or its class is locked.
ObjectPtr findEditableObject(const Document& document, const ProjectSettings& settings, Point pixel);

/// Overload for the current image. Emits a status message if the object or its class is locked.
ObjectPtr findEditableObject(Workspace& workspace, Point pixel);

/// Returns `object` if it is a record. Otherwise turns its class region into one, and returns that.
ObjectPtr draftAsRecord(Document& document, const ObjectPtr& object);

/// Like draftAsRecord for each of `objects`, whose class regions must not overlap, in one change.
std::vector<ObjectPtr> draftAsRecords(Document& document, std::vector<ObjectPtr> objects);

/// Replaces the pixels of `object` with `region`; see makeReshapeChange. A class region stays one.
void draftReshape(Document& document, const ProjectSettings& settings, const ObjectPtr& object, const Region& region,
                  Author author);

}  // namespace dn::ui
