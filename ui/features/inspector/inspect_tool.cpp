#include "ui/features/inspector/inspect_tool.h"

#include <algorithm>
#include <cmath>

#include "core/inference/box_inspection.h"
#include "ui/canvas/markers.h"

namespace dn::ui {
namespace {

constexpr Qt::Edges allBoxEdges = Qt::LeftEdge | Qt::TopEdge | Qt::RightEdge | Qt::BottomEdge;

}  // namespace

InspectTool::InspectTool(InspectionState& inspection, const Canvas& canvas)
    : Tool({"inspect", tr("Inspect Boxes"), Qt::Key_I}), inspection_(inspection), canvas_(canvas) {}

QString InspectTool::hint() const {
    return tr(
        "Click: votes at a pixel.  Drag: move or resize the selected box.  Shift+drag: add a box.  "
        "Right click: switch a box off or on.");
}

Box InspectTool::imageBounds() const {
    const auto& image = inspection_.segmentationController().image();
    return image ? image->bounds() : Box{};
}

Qt::Edges InspectTool::hitTestEdges(const Box& box, const PointerEvent& pointer) const {
    constexpr double hitTolerance = 5;
    const QRectF widgetRect = canvas_.viewport().mapToWidget(box);
    const QPointF position = pointer.widgetPosition;
    if (!widgetRect.adjusted(-hitTolerance, -hitTolerance, hitTolerance, hitTolerance).contains(position)) return {};
    const auto findNearestEdge = [](double distanceToFirst, double distanceToSecond, Qt::Edge first, Qt::Edge second) {
        return std::min(distanceToFirst, distanceToSecond) > hitTolerance ? Qt::Edges()
               : distanceToFirst < distanceToSecond                       ? first
                                                                          : second;
    };
    return findNearestEdge(std::abs(position.x() - widgetRect.left()), std::abs(position.x() - widgetRect.right()),
                           Qt::LeftEdge, Qt::RightEdge) |
           findNearestEdge(std::abs(position.y() - widgetRect.top()), std::abs(position.y() - widgetRect.bottom()),
                           Qt::TopEdge, Qt::BottomEdge);
}

const BoxResult* InspectTool::hitTestBoxes(const PointerEvent& pointer) const {
    const auto boxes = inspection_.boxes();
    if (boxes.empty()) return nullptr;
    // In the boxes view, prefer the best-ranked box whose outline is hit; in other views, the box that won the pixel.
    // Fall back to the first box that contains the pixel.
    if (inspection_.view() == View::boxes) {
        const auto hit = std::ranges::find_if(
            boxes, [&](const BoxResult& box) { return hitTestEdges(box.box, pointer) != Qt::Edges(); });
        if (hit != boxes.end()) return &*hit;
    } else {
        for (const Vote& vote :
             collectVotes(inspection_.segmentationController().prediction()->pipeline, pointer.pixel)) {
            if (vote.winningChannel) return &*std::ranges::find(boxes, vote.boxId, &BoxResult::id);
        }
    }
    const auto containingBox =
        std::ranges::find_if(boxes, [&](const BoxResult& box) { return box.box.contains(pointer.pixel); });
    return containingBox == boxes.end() ? nullptr : &*containingBox;
}

void InspectTool::onPress(const PointerEvent& pointer) {
    if (drag_ || imageBounds().empty()) return;
    const BoxResult* selected = inspection_.showsSelectedBox(inspection_.view()) ? inspection_.selectedBox() : nullptr;
    const Box selectedBounds = selected != nullptr ? inspection_.getEditedBox(*selected) : Box{};
    const Qt::Edges edges = selectedBounds.empty() ? Qt::Edges() : hitTestEdges(selectedBounds, pointer);
    const bool hitsSelectedBox = edges != Qt::Edges() || selectedBounds.contains(pointer.pixel);

    if (pointer.button == Qt::RightButton) {
        const BoxResult* box = hitsSelectedBox ? selected : hitTestBoxes(pointer);
        if (box == nullptr) return;
        const int id = box->id;
        inspection_.selectBox(id);
        inspection_.setBoxEnabled(id, !inspection_.isBoxEnabled(id));
    } else if (hitsSelectedBox && !pointer.modifiers.testFlag(Qt::ShiftModifier)) {
        drag_ = Drag{pointer, selected->id, selectedBounds, edges != Qt::Edges() ? edges : allBoxEdges};
    } else {
        const Point corner = pointer.pixel;
        drag_ = Drag{pointer, std::nullopt, {corner.x, corner.y, corner.x, corner.y}, Qt::RightEdge | Qt::BottomEdge};
    }
}

Box InspectTool::computeDraggedBox(const Drag& drag, const PointerEvent& pointer) const {
    const int dx = pointer.pixel.x - drag.pressEvent.pixel.x;
    const int dy = pointer.pixel.y - drag.pressEvent.pixel.y;
    const auto offsetEdge = [&drag](int coordinate, Qt::Edge edge, int delta) {
        return drag.edges.testFlag(edge) ? coordinate + delta : coordinate;
    };
    const int x0 = offsetEdge(drag.initialBox.x0, Qt::LeftEdge, dx);
    const int x1 = offsetEdge(drag.initialBox.x1, Qt::RightEdge, dx);
    const int y0 = offsetEdge(drag.initialBox.y0, Qt::TopEdge, dy);
    const int y1 = offsetEdge(drag.initialBox.y1, Qt::BottomEdge, dy);
    return intersect({std::min(x0, x1), std::min(y0, y1), std::max(x0, x1), std::max(y0, y1)}, imageBounds());
}

void InspectTool::onMove(const PointerEvent& pointer) {
    if (!drag_) return;
    drag_->started = drag_->started || isDrag(drag_->pressEvent.widgetPosition, pointer.widgetPosition);
    if (!drag_->started) return;
    drag_->currentBox = computeDraggedBox(*drag_, pointer);
    if (drag_->boxId && !drag_->currentBox.empty()) inspection_.moveBox(*drag_->boxId, drag_->currentBox);
    emit changed();
}

void InspectTool::onRelease(const PointerEvent& pointer) {
    if (!drag_ || pointer.button != drag_->pressEvent.button) return;
    onMove(pointer);
    const Drag finishedDrag = *std::exchange(drag_, std::nullopt);
    if (finishedDrag.started) {
        if (!finishedDrag.boxId && !finishedDrag.currentBox.empty()) {
            if (!inspection_.findStage(inspection_.view())) inspection_.setView(View::boxes);
            inspection_.addBox(finishedDrag.currentBox);
        }
        emit changed();
    } else if (imageBounds().contains(pointer.pixel)) {
        if (const BoxResult* box = hitTestBoxes(pointer)) inspection_.selectBox(box->id);
        inspection_.setProbePixel(pointer.pixel);
        emit pixelPicked();
    }
}

void InspectTool::cancel() {
    const auto canceledDrag = std::exchange(drag_, std::nullopt);
    if (canceledDrag && canceledDrag->started && canceledDrag->boxId)
        inspection_.moveBox(*canceledDrag->boxId, canceledDrag->initialBox);
    emit changed();
}

void InspectTool::paint(QPainter& painter, const Viewport& view) const {
    if (drag_ && !drag_->boxId && !drag_->currentBox.empty())
        drawSelectedBox(painter, view.mapToWidget(drag_->currentBox), "+", true);
}

}  // namespace dn::ui
