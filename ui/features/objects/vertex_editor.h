#pragma once

#include <QCoreApplication>

#include "core/project/editing/vertices.h"
#include "ui/canvas/viewport.h"
#include "ui/document/workspace.h"

class QPainter;

namespace dn::ui {

/// The handles on the vertices of the only selected object, if it may be edited.
class VertexEditor {
    Q_DECLARE_TR_FUNCTIONS(VertexEditor)

public:
    explicit VertexEditor(Workspace& workspace) : workspace_(workspace) {}

    /// Call when the selection or the settings change. Ends a drag if its geometry is no longer current.
    void updateObject();
    /// `mask` if there are no handles.
    GeometryKind geometryKind() const { return object_ ? object_->geometry.kind : GeometryKind::mask; }

    /// Both return false if there is no such handle at `position`.
    bool beginDrag(QPointF position, const Viewport& view);
    bool removeVertexAt(QPointF position, const Viewport& view);

    bool isDragging() const { return draggedHandle_.has_value(); }
    /// `offset` is relative to the start of the drag, in image pixels.
    void setDragOffset(QPointF offset) { dragOffset_ = offset; }
    void finishDrag();
    void cancelDrag() { draggedHandle_.reset(); }

    void paint(QPainter& painter, const Viewport& view) const;

private:
    std::vector<VertexHandle> listVisibleHandles(const Viewport& view) const;
    std::optional<VertexHandle> findHandle(QPointF position, const Viewport& view) const;
    void submitGeometryEdit(const QString& text, std::function<Geometry(const Geometry&, Size)> editGeometry);

    Workspace& workspace_;
    ObjectPtr object_;
    std::optional<VertexHandle> draggedHandle_;
    QPointF dragOffset_;
};

}  // namespace dn::ui
