#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

class PromptRequest;
struct ReopenedObject;

/// Returns the pixels of `region` that a new object would get.
Region selectAvailablePixels(const Document& document, const ProjectSettings& settings, const Region& region);

/// Adds a final mask as an object. The current image must have no queued edits.
bool addPromptedObject(Workspace& workspace, const Region& region, ClassId id);

/// Returns why a finished request has no mask, or only that of an earlier stage.
QString describePromptFailure(const PromptRequest& request);

/// Queues an edit that adds the final mask of `request` as an object of class `id`. A dialog would interrupt the user
/// when the mask arrives, so other objects are preserved without asking.
bool enqueuePromptedObject(Workspace& workspace, const std::shared_ptr<PromptRequest>& request, ClassId id);

/// Submits an edit that gives the labeled `object` the final mask of `request`. Returns false if its class is locked.
bool submitCorrection(Workspace& workspace, const std::shared_ptr<PromptRequest>& request,
                      const std::shared_ptr<const ReopenedObject>& object);

}  // namespace dn::ui
