#include <QCoreApplication>
#include <QPainter>

#include "core/image/polygon_fill.h"
#include "ui/common/formatting.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Creates an object from clicked vertices or a dragged outline. If Shift is held at the first click, cuts a hole
/// instead.
class PolygonTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(PolygonTool)

public:
    explicit PolygonTool(const ToolContext& context) : Tool({"polygon", tr("Polygon"), Qt::Key_P}), context_(context) {}

    QString hint() const override {
        return vertices_.empty()
                   ? tr("Click the corners, or drag along the outline. Begin with Shift to cut a hole.")
                   : tr("Click the first corner, double-click or press %1 to finish. Right click takes a corner back.")
                         .arg(context_.actionRegistry.getShortcutText("tool.finish"));
    }

    void onPress(const PointerEvent& pointer) override {
        if (pointer.button == Qt::RightButton) {
            undoLastInput();
        } else if (isNearFirstVertex(pointer.widgetPosition)) {
            accept();
        } else if (context_.workspace.editor().editableDocument() != nullptr) {
            if (vertices_.empty()) cutsHole_ = pointer.modifiers.testFlag(Qt::ShiftModifier);
            vertices_.push_back(pointer.imagePosition);
            refresh();
        }
    }

    void onDoubleClick(const PointerEvent& pointer) override {
        if (pointer.button == Qt::RightButton) {
            undoLastInput();
        } else {
            accept();
        }
    }

    void onMove(const PointerEvent& pointer) override {
        hoverPosition_ = pointer.widgetPosition;
        if (vertices_.empty()) return;
        const QPointF lastVertex = context_.canvas.viewport().mapToWidget(vertices_.back());
        if (pointer.buttons.testFlag(Qt::LeftButton) && isDrag(lastVertex, pointer.widgetPosition))
            vertices_.push_back(pointer.imagePosition);
        emit changed();
    }

    bool accept() override {
        if (vertices_.size() < 3) return vertices_.empty();
        Workspace& workspace = context_.workspace;
        const auto id = cutsHole_ ? unpaintedId : ensureCurrentClass(context_);
        if (!id || workspace.navigator().document() == nullptr) return false;
        const Region region = rasterizePolygon(vertices_, workspace.navigator().document()->size());
        // Keep the vertices if nothing could be painted, for example because the class is locked.
        if (!addObject(workspace, cutsHole_ ? tr("Cut hole") : tr("Polygon"),
                       {region, *id, Author::person, {GeometryKind::polygon, {vertices_}}}))
            return false;
        cancel();
        return true;
    }

    void cancel() override {
        vertices_.clear();
        refresh();
    }

    bool undoLastInput() override {
        if (vertices_.empty()) return false;
        vertices_.pop_back();
        refresh();
        return true;
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (vertices_.empty()) return;
        const QColor color = cutsHole_ ? QColor(Qt::black) : toQColor(getCurrentClassColor(context_.workspace));
        const QPointF firstVertex = view.mapToWidget(vertices_.front());
        QPainterPath outline = makePolylinePath(vertices_, view);
        outline.lineTo(isNearFirstVertex(hoverPosition_) ? firstVertex : hoverPosition_);
        painter.fillPath(outline, QColor(color.red(), color.green(), color.blue(), 70));
        drawGuide(painter, outline, Qt::white);
        for (const PointF vertex : vertices_) drawHandle(painter, view.mapToWidget(vertex), color, 3);
        drawHandle(painter, firstVertex, color, isNearFirstVertex(hoverPosition_) ? 8 : 5);
    }

private:
    bool isNearFirstVertex(QPointF position) const {
        return vertices_.size() >= 3 &&
               QLineF(context_.canvas.viewport().mapToWidget(vertices_.front()), position).length() < 9;
    }

    void refresh() {
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    std::vector<PointF> vertices_;
    QPointF hoverPosition_;
    bool cutsHole_ = false;
};

}  // namespace

void addPolygonTool(const ToolContext& context) { context.toolManager.addTool(new PolygonTool(context)); }

}  // namespace dn::ui
