#pragma once

#include <optional>

#include "ui/canvas/canvas.h"
#include "ui/features/inspector/stages/inspection_state.h"
#include "ui/shell/tool.h"

namespace dn::ui {

/// Mouse tool for the stage views. A click selects a pixel and a box, and a right click enables or disables the box. A
/// drag moves the selected box, or resizes it if started on an edge; a drag started outside it, or with Shift, adds a
/// box. The tool never modifies labels.
class InspectTool : public Tool {
    Q_OBJECT

public:
    InspectTool(InspectionState& inspection, const Canvas& canvas);

    QString hint() const override;
    void onPress(const PointerEvent& pointer) override;
    void onMove(const PointerEvent& pointer) override;
    void onRelease(const PointerEvent& pointer) override;
    void cancel() override;
    void paint(QPainter& painter, const Viewport& view) const override;

signals:
    void pixelPicked();

private:
    struct Drag {
        PointerEvent pressEvent;
        std::optional<int> boxId;  ///< nullopt when drawing a new box.
        Box initialBox;
        Qt::Edges edges;  ///< The edges that follow the pointer; all four when moving the box.
        Box currentBox;
        bool started = false;
    };

    Qt::Edges hitTestEdges(const Box& box, const PointerEvent& pointer) const;
    const BoxResult* hitTestBoxes(const PointerEvent& pointer) const;
    Box computeDraggedBox(const Drag& drag, const PointerEvent& pointer) const;
    Box imageBounds() const;

    InspectionState& inspection_;
    const Canvas& canvas_;
    std::optional<Drag> drag_;
};

}  // namespace dn::ui
