#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

/// A labeled or predicted object as it was when the user reopened it for correction.
struct ReopenedObject {
    Region region;
    RecordId id = 0;                      ///< 0 for a predicted object or a class region.
    ClassId classId = unpaintedId;        ///< For a labeled object, its class after merges.
    std::optional<ClassInfo> modelClass;  ///< Set for a predicted object.
};

/// Returns the labeled object at `pixel` of the current image, or else the predicted one that is drawn there. Emits a
/// status message and returns null if there is neither.
std::shared_ptr<const ReopenedObject> reopenObject(Workspace& workspace, Point pixel);

/// For Edit::apply: applies the difference between `object.region` and `region` to that labeled object, so that edits
/// queued since it was reopened are preserved. Other objects do not change.
QString correctObject(Document& document, const ProjectSettings& settings, const QString& text,
                      const ReopenedObject& object, const Region& region);

}  // namespace dn::ui
