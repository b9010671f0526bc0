#pragma once

#include "core/project/editing/object_changes.h"
#include "ui/canvas/rendering/shapes.h"

namespace dn::ui {

/// Draws selected objects in white, with their covered parts.
class SelectionOverlay {
public:
    SelectionOverlay() = default;
    explicit SelectionOverlay(ObjectSpan objects);

    /// `offset` shifts the drawing, to preview a move.
    void blend(RenderTarget frame, Point offset) const;

private:
    std::vector<CroppedMask> masks_;
    std::vector<Shape> shapes_;
};

}  // namespace dn::ui
