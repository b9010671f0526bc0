#include "ui/features/objects/vertex_editor.h"

#include <QPainter>

#include "core/project/editing/paint.h"
#include "ui/canvas/label_layers.h"
#include "ui/common/formatting.h"
#include "ui/document/selection_edits.h"
#include "ui/shell/tool.h"

namespace dn::ui {
namespace {

/// Finds `handle` again in `geometry`, which a queued edit may have moved since, and drags it inside the image.
Geometry dragVertex(const Geometry& geometry, const VertexHandle& handle, QPointF offset, Size imageSize) {
    for (const VertexHandle& current : listVertexHandles(geometry)) {
        if (current.part != handle.part || current.index != handle.index || current.isMidpoint != handle.isMidpoint)
            continue;
        return moveVertex(geometry, current,
                          {std::clamp<double>(current.position.x + offset.x(), 0, imageSize.width),
                           std::clamp<double>(current.position.y + offset.y(), 0, imageSize.height)});
    }
    return geometry;
}

bool haveSameVertexCounts(const Geometry& a, const Geometry& b) {
    return a.kind == b.kind && std::ranges::equal(a.parts, b.parts, {}, std::ranges::size, std::ranges::size);
}

QPainterPath makeOutlinePath(const Geometry& geometry, const Viewport& view) {
    QPainterPath path;
    for (const auto& part : geometry.parts) {
        if (geometry.kind == GeometryKind::box) {
            path.addRect(QRectF(view.mapToWidget(part[0]), view.mapToWidget(part[1])));
        } else if (geometry.kind != GeometryKind::points) {
            QPainterPath partPath = makePolylinePath(part, view);
            if (geometry.kind == GeometryKind::polygon) partPath.closeSubpath();
            path.addPath(partPath);
        }
    }
    return path;
}

}  // namespace

void VertexEditor::updateObject() {
    const std::vector<ObjectPtr>& objects = workspace_.selection().objects();
    const auto writable = getWritableClasses(workspace_.session().settings(), OverwritePolicy::everything);
    const bool hasHandles =
        objects.size() == 1 && objects[0]->geometry.kind != GeometryKind::mask && isWritable(*objects[0], writable);
    const ObjectPtr previous = std::exchange(object_, hasHandles ? objects[0] : nullptr);
    if (!object_ || !previous || previous->id != object_->id || previous->geometry != object_->geometry) cancelDrag();
}

std::vector<VertexHandle> VertexEditor::listVisibleHandles(const Viewport& view) const {
    // Handles would cover a smaller object or edge, which could then not be dragged as a whole.
    constexpr double minScreenLength = 24;
    if (!object_ || object_->computeBounds().longerSide() * view.scale < minScreenLength) return {};
    std::vector<VertexHandle> handles = listVertexHandles(object_->geometry);
    std::erase_if(handles, [&view](const VertexHandle& handle) {
        return handle.isMidpoint && handle.edgeLength * view.scale < minScreenLength;
    });
    return handles;
}

std::optional<VertexHandle> VertexEditor::findHandle(QPointF position, const Viewport& view) const {
    std::optional<VertexHandle> nearest;
    double minDistance = 7;
    for (const VertexHandle& handle : listVisibleHandles(view)) {
        const double distance = QLineF(view.mapToWidget(handle.position), position).length();
        if (distance >= minDistance) continue;
        minDistance = distance;
        nearest = handle;
    }
    return nearest;
}

bool VertexEditor::beginDrag(QPointF position, const Viewport& view) {
    draggedHandle_ = findHandle(position, view);
    dragOffset_ = {};
    return isDragging();
}

void VertexEditor::finishDrag() {
    const auto handle = std::exchange(draggedHandle_, std::nullopt);
    if (!handle || dragOffset_.isNull()) return;
    const QString text = geometryKind() == GeometryKind::box ? tr("Resize box") : tr("Move vertex");
    submitGeometryEdit(handle->isMidpoint ? tr("Add vertex") : text,
                       [handle = *handle, offset = dragOffset_](const Geometry& geometry, Size imageSize) {
                           return dragVertex(geometry, handle, offset, imageSize);
                       });
}

bool VertexEditor::removeVertexAt(QPointF position, const Viewport& view) {
    const auto handle = findHandle(position, view);
    const bool hasRemovableVertices =
        geometryKind() == GeometryKind::polygon || geometryKind() == GeometryKind::polyline;
    if (!handle || handle->isMidpoint || !hasRemovableVertices) return false;
    submitGeometryEdit(tr("Delete vertex"),
                       [handle = *handle](const Geometry& geometry, Size) { return removeVertex(geometry, handle); });
    return true;
}

void VertexEditor::submitGeometryEdit(const QString& text,
                                      std::function<Geometry(const Geometry&, Size)> editGeometry) {
    auto makeChange = [&workspace = workspace_, displayed = object_, editGeometry = std::move(editGeometry)](
                          const LabelEditor& editor, const ProjectSettings& settings, ObjectSpan records) {
        const ObjectPtr& object = records.front();
        if (!haveSameVertexCounts(object->geometry, displayed->geometry))
            throw Error(tr("an earlier edit has changed the vertices of object %1").arg(object->id).toStdString());
        LabelChange change =
            makeGeometryChange(editor, settings, object, editGeometry(object->geometry, editor.size()));
        const auto entry = change.objects().find(object->id);
        if (entry != change.objects().end() && entry->second.after->geometry.kind == GeometryKind::mask) {
            emit workspace.statusMessage(
                tr("The polygon stopped at another object, and is now a mask. Undo and turn on Overlap Objects to keep "
                   "its vertices."));
        }
        return change;
    };
    submitObjectEdit(workspace_, {object_}, {text, std::move(makeChange)});
}

void VertexEditor::paint(QPainter& painter, const Viewport& view) const {
    if (!object_) return;
    const ProjectSettings& settings = workspace_.session().settings();
    const QColor color = toQColor(getLabelColor(settings, settings.computeIdRemap()[object_->classId]));
    if (draggedHandle_) {
        const Size imageSize = workspace_.navigator().document()->size();
        const Geometry dragged = dragVertex(object_->geometry, *draggedHandle_, dragOffset_, imageSize);
        drawGuide(painter, makeOutlinePath(dragged, view), Qt::white);
        const PointF start = draggedHandle_->position;
        return drawHandle(painter, view.mapToWidget(start) + dragOffset_ * view.scale, color, 5);
    }
    for (const VertexHandle& handle : listVisibleHandles(view)) {
        const QPointF position = view.mapToWidget(handle.position);
        if (!painter.window().contains(position.toPoint())) continue;
        drawHandle(painter, position, handle.isMidpoint ? QColor(Qt::black) : color, handle.isMidpoint ? 2.5 : 4);
    }
}

}  // namespace dn::ui
