#pragma once

#include <QString>
#include <functional>

#include "core/project/editing/region.h"

namespace dn::ui {

class Document;

/// What the canvas draws in place of an edit while it is queued.
struct EditPreview {
    Region region;
    Box box;  ///< For an edit whose pixels are not known yet.
    ClassId classId = unpaintedId;
};

/// One undoable change of an image's labels. It may run long after it was submitted, with another image, tool and class
/// selected, so its functions capture their inputs by value and read only their arguments.
struct Edit {
    QString text;  ///< The text of the undo command.

    /// Calls Document::commit, commitChange or setApproved at most once. Returns an error message, or an empty string
    /// on success. May throw.
    std::function<QString(Document&, const ProjectSettings&)> apply;

    /// Optional: whether the asynchronous input of `apply` has arrived. It is first called once all earlier edits of
    /// the image are applied, and again on each Document::applyQueuedEdits.
    std::function<bool(Document&, const ProjectSettings&)> isReady;

    EditPreview preview;

    /// Whether the edit makes labeled pixels unpainted, which uncovers the prediction there.
    bool erases = false;

    /// Whether the edit approves the image. If so, it is skipped when an earlier queued edit fails, because the missing
    /// object would be approved as background.
    bool approves = false;

    /// The settings at submission, so that locking or hiding a class later does not affect the edit. Set by submitEdit.
    ProjectSettings settings;
};

}  // namespace dn::ui
