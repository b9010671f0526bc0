#pragma once

#include "core/project/editing/paint.h"
#include "ui/document/workspace.h"

namespace dn::ui {

// Undoable edits of the current image. Each returns whether anything changed, and reports why not through
// Workspace::statusMessage.

/// Applies the edit now if it can, and otherwise queues it (see Document). Returns true for a queued edit.
bool submitEdit(Workspace& workspace, Edit edit);

/// Call before submitting an edit that paints class `id`. Unhides the class; returns false if it is locked.
bool prepareClassForPainting(Workspace& workspace, ClassId id);

/// A shape that a tool adds as one object.
struct NewObject {
    Region region;
    ClassId classId = unpaintedId;
    Author author = Author::person;
    Geometry geometry;
};

/// For Edit::apply: adds `object`, which overlaps other objects or stops at them as the project specifies. A class
/// without objects, such as `unpaintedId`, is painted as a class region: a shape with vertices over
/// everything, and a mask only over the background. Returns an error message if nothing changed.
QString paintObject(Document& document, const ProjectSettings& settings, const QString& text, const NewObject& object);

/// Submits an edit that calls paintObject.
bool addObject(Workspace& workspace, const QString& text, const NewObject& object);

/// Returns the project class that `modelClass` maps to, and adds it if it is missing. Emits a status message and
/// returns nullopt if the class is excluded or locked.
std::optional<ClassId> resolveModelClass(Workspace& workspace, const ClassInfo& modelClass);

/// Like addObject, for a predicted mask. Uses the project class that `modelClass` maps to, adds it if it is missing,
/// and makes it the current class, since corrections usually follow.
bool acceptObject(Workspace& workspace, const Region& region, const ClassInfo& modelClass);

/// Paints the unpainted pixels of a predicted object's `region` as background, which makes it a negative example.
bool rejectObject(Workspace& workspace, const Region& region);

struct AcceptOptions {
    std::optional<ClassId> modelClassId;  ///< If set, only this model class is accepted.
    OverwritePolicy overwritePolicy = OverwritePolicy::unpainted;
    std::optional<Box> bounds;
};

/// Accepts the background and the visible classes of the document's prediction. Actions call it through
/// PredictionGuard, which checks that the user has seen the prediction.
bool submitPrediction(Workspace& workspace, const AcceptOptions& options);

/// Returns the model classes that occur in `prediction`, except the background.
ClassTable listPredictedClasses(const StoredPrediction& prediction);

/// Whether the canvas draws predictions of `modelClass`: it is unmapped, or maps to a visible foreground class.
bool isModelClassVisible(const ProjectSettings& settings, const ClassInfo& modelClass);

/// Returns the color of the project class that `modelClass` maps to, or else the color of `modelClass`.
Rgb getModelClassColor(const ProjectSettings& settings, const ClassInfo& modelClass);

}  // namespace dn::ui
