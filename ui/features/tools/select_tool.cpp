#include <QCoreApplication>

#include "ui/canvas/markers.h"
#include "ui/document/selection_edits.h"
#include "ui/features/objects/object_menu.h"
#include "ui/features/objects/object_picking.h"
#include "ui/features/objects/selection_overlay.h"
#include "ui/features/objects/vertex_editor.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Selects objects, moves them and edits their vertices. A selection exists only while this tool is active, so that
/// choosing a class for another tool relabels nothing.
class SelectTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(SelectTool)

public:
    explicit SelectTool(const ToolContext& context)
        : Tool({"select", tr("Select Objects"), Qt::Key_V, Qt::ArrowCursor}),
          context_(context),
          workspace_(context.workspace),
          selection_(context.workspace.selection()),
          vertexEditor_(context.workspace) {
        connect(&selection_, &ObjectSelection::changed, this, [this] {
            overlay_.reset();
            if (!selection_.objects().empty()) context_.toolManager.activateTool(this);
            refresh();
        });
        connect(&workspace_.session(), &ProjectSession::settingsChanged, this, &SelectTool::refresh);
        connect(&workspace_.session(), &ProjectSession::classSelected, this,
                [this](ClassId id) { relabelSelection(workspace_, id); });
    }

    QString hint() const override {
        if (selection_.objects().empty())
            return tr("Click an object, and again for the one beneath. Shift+click or drag a rectangle for more.");
        const GeometryKind kind = vertexEditor_.geometryKind();
        if (kind == GeometryKind::polygon || kind == GeometryKind::polyline)
            return tr("Drag the object, a vertex, or a midpoint to add one. Right-click deletes a vertex.");
        if (kind != GeometryKind::mask) return tr("Drag the object or a handle. Right-click for more.");
        return tr("Selected: %1. Drag to move, choose a class to relabel, or right-click for more.")
            .arg(selection_.objects().size());
    }

    void onPress(const PointerEvent& pointer) override {
        if (workspace_.navigator().document() == nullptr || undoLastInput()) return;
        const Viewport& view = context_.canvas.viewport();
        if (pointer.button == Qt::RightButton) {
            if (!vertexEditor_.removeVertexAt(pointer.widgetPosition, view)) showMenu(pointer);
            return;
        }
        const bool extends = pointer.modifiers.testAnyFlags(Qt::ShiftModifier | Qt::ControlModifier);
        GestureKind kind = GestureKind::rectangle;
        if (!extends && vertexEditor_.beginDrag(pointer.widgetPosition, view)) {
            kind = GestureKind::vertex;
        } else if (!extends && findSelected(listCandidates(pointer))) {
            // Only a selected object moves, so that a slip of the mouse while selecting changes no label.
            kind = GestureKind::move;
        }
        gesture_ = {kind, extends, pointer, pointer.imagePosition};
        if (kind == GestureKind::move) gesture_->bounds = computeTotalBounds(selection_.objects());
    }

    void onMove(const PointerEvent& pointer) override {
        if (!gesture_) return;
        gesture_->position = pointer.imagePosition;
        const QPointF start = gesture_->press.widgetPosition;
        const bool isVertexDrag =
            gesture_->kind == GestureKind::vertex && QLineF(start, pointer.widgetPosition).length() > 2;
        gesture_->isDrag = gesture_->isDrag || isVertexDrag || isDrag(start, pointer.widgetPosition);
        if (!gesture_->isDrag) return;
        vertexEditor_.setDragOffset(gesture_->computeOffset());
        emit changed();
    }

    void onRelease(const PointerEvent& pointer) override {
        if (!gesture_ || pointer.button != gesture_->press.button) return;
        onMove(pointer);
        const Gesture gesture = *std::exchange(gesture_, std::nullopt);
        if (gesture.kind == GestureKind::vertex) {
            vertexEditor_.finishDrag();
        } else if (!gesture.isDrag) {
            selectByClick(gesture.press, gesture.extends);
        } else if (gesture.kind == GestureKind::move) {
            moveSelection(computeMoveOffset(gesture));
        } else {
            if (!gesture.extends) selection_.clear();
            selection_.add(listObjectsInside(workspace_, gesture.computeBox()));
        }
        emit changed();
    }

    void cancel() override {
        cancelGesture();
        selection_.clear();
    }

    void cancelGesture() override {
        gesture_.reset();
        vertexEditor_.cancelDrag();
        emit changed();
    }

    bool undoLastInput() override {
        const bool wasDragging = gesture_ && gesture_->isDrag;
        cancelGesture();
        return wasDragging;
    }

    void blend(const RenderTarget& frame) const override {
        if (!overlay_) overlay_.emplace(selection_.objects());
        overlay_->blend(frame, isDragging(GestureKind::move) ? computeMoveOffset(*gesture_) : Point{});
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (!isDragging(GestureKind::move)) vertexEditor_.paint(painter, view);
        if (isDragging(GestureKind::rectangle)) drawBox(painter, view.mapToWidget(gesture_->computeBox()), 1, false);
    }

private:
    /// What the pressed button does if it is dragged.
    enum class GestureKind : std::uint8_t { rectangle, move, vertex };

    struct Gesture {
        GestureKind kind = GestureKind::rectangle;
        bool extends = false;  ///< Whether it adds to the selection.
        PointerEvent press;
        PointF position;
        Box bounds;  ///< Of the moved objects.
        bool isDrag = false;

        QPointF computeOffset() const {
            return {position.x - press.imagePosition.x, position.y - press.imagePosition.y};
        }
        Box computeBox() const { return makeBoxFromCorners(press.imagePosition, position); }
    };

    bool isDragging(GestureKind kind) const { return gesture_ && gesture_->isDrag && gesture_->kind == kind; }

    std::vector<ObjectPtr> listCandidates(const PointerEvent& pointer) const {
        constexpr double screenTolerance = 5;
        return listObjectsAt(workspace_, pointer.imagePosition, screenTolerance / context_.canvas.viewport().scale);
    }

    std::optional<std::size_t> findSelected(const std::vector<ObjectPtr>& candidates) const {
        for (std::size_t index = 0; index < candidates.size(); ++index) {
            if (selection_.contains(*candidates[index])) return index;
        }
        return std::nullopt;
    }

    void selectByClick(const PointerEvent& pointer, bool extends) {
        const std::vector<ObjectPtr> candidates = listCandidates(pointer);
        const auto previousClick = std::exchange(lastClickPosition_, pointer.widgetPosition);
        if (candidates.empty()) return extends ? void() : selection_.clear();
        if (extends) return selection_.toggle(candidates.front());
        const auto selectedIndex = findSelected(candidates);
        const bool cycles = selectedIndex && selection_.objects().size() == 1 && previousClick &&
                            !isDrag(*previousClick, pointer.widgetPosition);
        selection_.select({candidates[cycles ? (*selectedIndex + 1) % candidates.size() : 0]});
    }

    void showMenu(const PointerEvent& pointer) {
        const std::vector<ObjectPtr> candidates = listCandidates(pointer);
        if (!candidates.empty() && !findSelected(candidates)) selection_.select({candidates.front()});
        showObjectMenu(context_, context_.canvas.mapToGlobal(pointer.widgetPosition.toPoint()));
    }

    /// Whole pixels, so that a mask keeps its shape and vertices keep their fractions.
    Point computeMoveOffset(const Gesture& gesture) const {
        const QPoint offset = gesture.computeOffset().toPoint();
        const Size size = workspace_.navigator().document()->size();
        return clampOffset(intersect(gesture.bounds, Box::fromSize(size)), {offset.x(), offset.y()}, size);
    }

    void moveSelection(Point offset) {
        const auto makeChange = [offset](const LabelEditor& editor, const ProjectSettings&, ObjectSpan records) {
            return makeMoveChange(records, offset, editor.size());
        };
        submitObjectEdit(workspace_, selection_.objects(), {tr("Move objects"), makeChange});
    }

    void refresh() {
        vertexEditor_.updateObject();
        if (!isVisible()) return;
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    Workspace& workspace_;
    ObjectSelection& selection_;
    VertexEditor vertexEditor_;
    mutable std::optional<SelectionOverlay> overlay_;  ///< Built for the first frame after the selection changes.
    std::optional<Gesture> gesture_;
    std::optional<QPointF> lastClickPosition_;
};

}  // namespace

void addSelectTool(const ToolContext& context) { context.toolManager.addTool(new SelectTool(context)); }

}  // namespace dn::ui
