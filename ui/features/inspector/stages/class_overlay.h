#pragma once

#include <memory>
#include <vector>

#include "ui/canvas/rendering/overlay.h"
#include "ui/features/inspector/stages/inspection_state.h"

namespace dn::ui {

/// A view's class map, ready to draw. It is immutable, so another thread may save it.
struct ClassOverlay {
    std::shared_ptr<const LabelMap> ids;  ///< Null if there is nothing to draw.
    Box bounds;                           ///< The image region that `ids` is scaled to.
    /// The classes to draw, in the project's colors, without the background.
    ClassTable classes;

    void draw(const RenderTarget& frame, std::uint8_t fillAlpha) const;

    /// Returns the classes that have pixels, by decreasing area.
    ClassTable computeLegend() const;
};

/// The overlay is empty while the view's stage is being computed. For View::labels it is a downsampled copy.
ClassOverlay makeViewOverlay(View view, const InspectionState& inspection);

/// Returns the overlay of the final stage that the options select.
ClassOverlay makeResultOverlay(const InspectionState& inspection);

/// Returns the pixels where two views disagree, in three categories: a class only in `first`, only in `second`, or a
/// different class in each. Classes are compared after the project's class mapping, and unlabeled pixels match any
/// class.
ClassOverlay makeDifferenceOverlay(View first, View second, const InspectionState& inspection);

}  // namespace dn::ui
