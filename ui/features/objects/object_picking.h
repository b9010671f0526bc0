#pragma once

#include "ui/document/workspace.h"

namespace dn::ui {

// Both return visible objects of the current image, which must exist.

/// Returns the objects at `position`, in the order in which clicks select them: the shapes without a mask whose outline
/// is within `tolerance`, the masks from top to bottom, a class region, and the boxes around it from small to large.
/// Locked objects come last.
std::vector<ObjectPtr> listObjectsAt(const Workspace& workspace, PointF position, double tolerance);

/// Returns the counted objects that lie entirely inside `box`.
std::vector<ObjectPtr> listObjectsInside(const Workspace& workspace, const Box& box);

}  // namespace dn::ui
