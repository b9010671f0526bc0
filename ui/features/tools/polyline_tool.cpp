#include <QCoreApplication>
#include <QPainter>
#include <QSpinBox>
#include <ranges>

#include "core/project/editing/vertices.h"
#include "ui/common/formatting.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/shell/edit_barrier.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

constexpr double handleHitRadius = 7;

/// Traces a thin object as points and a width. They are stored with the image, so that the line can be edited later.
class PolylineTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(PolylineTool)

public:
    PolylineTool(const ToolContext& context, QSpinBox* widthSpinBox)
        : Tool({"polyline", tr("Polyline"), Qt::Key_L, Qt::CrossCursor, widthSpinBox}),
          context_(context),
          workspace_(context.workspace),
          widthSpinBox_(*widthSpinBox) {
        connect(widthSpinBox, &QSpinBox::valueChanged, this, &Layer::changed);
        // The line being edited may no longer exist.
        connect(&workspace_.navigator(), &ImageNavigator::revisionChanged, this, [this] {
            if (editedLine_) cancel();
        });
    }

    QString hint() const override {
        return points_.empty()
                   ? tr("Click or drag along a thin object. Ctrl+click a line that you traced to edit it.")
                   : tr("Drag a point to move it, or the line to add one; right click removes one. %1 finishes.")
                         .arg(context_.actionRegistry.getShortcutText("tool.finish"));
    }

    void onPress(const PointerEvent& pointer) override {
        if (workspace_.editor().editableDocument() == nullptr) return;
        if (points_.empty() && pointer.modifiers.testFlag(Qt::ControlModifier)) {
            // A queued edit could change the line while it is being edited.
            if (workspace_.navigator().document()->hasQueuedEdits() && !waitForQueuedEdits(context_)) return;
            if (workspace_.navigator().document() != nullptr) beginEditingLine(pointer.pixel);
            return;
        }
        const auto pointIndex = hitTestPoints(pointer.widgetPosition);
        if (pointer.button == Qt::RightButton) {
            if (points_.empty()) return;
            endDrag();
            pointHistory_.push_back(points_);
            points_.erase(points_.begin() + pointIndex.value_or(std::ssize(points_) - 1));
        } else {
            pointHistory_.push_back(points_);
            const auto dragIndex = pointIndex ? pointIndex : hitTestSegments(pointer.widgetPosition);
            if (!pointIndex)
                points_.insert(points_.begin() + dragIndex.value_or(std::ssize(points_)), pointer.imagePosition);
            draggedIndex_ = dragIndex;
            tracing_ = !dragIndex;
        }
        refresh();
    }

    void onMove(const PointerEvent& pointer) override {
        hoverPosition_ = pointer.widgetPosition;
        if (points_.empty()) return;
        if (draggedIndex_) points_[*draggedIndex_] = pointer.imagePosition;
        if (tracing_ &&
            QLineF(getWidgetPosition(std::ssize(points_) - 1), pointer.widgetPosition).length() > 2 * handleHitRadius)
            points_.push_back(pointer.imagePosition);
        emit changed();
    }

    void onRelease(const PointerEvent& pointer) override {
        if (tracing_ && isDrag(getWidgetPosition(std::ssize(points_) - 1), pointer.widgetPosition))
            points_.push_back(pointer.imagePosition);
        refresh();
        endDrag();
    }

    void onDoubleClick(const PointerEvent& pointer) override {
        if (pointer.button == Qt::LeftButton && points_.size() > 1) {
            accept();
        } else {
            onPress(pointer);
        }
    }

    void onLeave() override {
        hoverPosition_.reset();
        emit changed();
    }

    bool accept() override {
        if (points_.empty() && !editedLine_) return true;
        endDrag();
        const auto id = editedLine_ ? editedLine_->classId : ensureCurrentClass(context_);
        if (!id || workspace_.navigator().document() == nullptr ||
            (!editedLine_ && !prepareClassForPainting(workspace_, *id)))
            return false;
        if (editedLine_ && !isWritable(*editedLine_, getWritableClasses(workspace_.session().settings(),
                                                                        OverwritePolicy::everything))) {
            emit workspace_.statusMessage(tr("This line or its class is locked or hidden."));
            return false;
        }
        const QString text = editedLine_ ? tr("Edit polyline") : tr("Polyline");
        const auto width = static_cast<double>(widthSpinBox_.value());
        const Region region = rasterizePath(points_, width, workspace_.navigator().document()->size());
        const NewObject line{region, *id, Author::person, {GeometryKind::polyline, {points_}, width}};
        const auto apply = [text, line, editedLine = editedLine_](Document& document, const ProjectSettings& settings) {
            if (!editedLine) return paintObject(document, settings, text, line);
            if (const ObjectPtr current = document.objects().findById(editedLine->id))
                draftEditedLine(document, settings, current, line);
            document.commit(text);
            return QString();
        };
        if (!submitEdit(workspace_, {.text = text, .apply = apply, .preview = {.region = region, .classId = *id}}))
            return false;
        cancel();
        return true;
    }

    void cancel() override {
        points_.clear();
        pointHistory_.clear();
        editedLine_.reset();
        endDrag();
        refresh();
    }

    bool undoLastInput() override {
        const bool hadPendingInput = editedLine_ != nullptr || !pointHistory_.empty();
        if (pointHistory_.empty()) {
            cancel();
            return hadPendingInput;
        }
        points_ = std::move(pointHistory_.back());
        pointHistory_.pop_back();
        endDrag();
        refresh();
        return true;
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (points_.empty()) return;
        const QColor color = toQColor(editedLine_ ? getLabelColor(workspace_.session().settings(), editedLine_->classId)
                                                  : getCurrentClassColor(workspace_));
        const QPainterPath path = makePolylinePath(points_, view);
        painter.strokePath(path, QPen(QColor(color.red(), color.green(), color.blue(), 120),
                                      widthSpinBox_.value() * view.scale, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.strokePath(path, QPen(Qt::white, 1));
        const auto hoveredIndex = hoverPosition_ ? hitTestPoints(*hoverPosition_) : std::nullopt;
        if (hoverPosition_ && !hoveredIndex && !hitTestSegments(*hoverPosition_)) {
            painter.setPen(QPen(Qt::white, 1, Qt::DashLine));
            painter.drawLine(path.currentPosition(), *hoverPosition_);
        }
        for (int index = 0; index < std::ssize(points_); ++index)
            drawHandle(painter, getWidgetPosition(index), color, index == hoveredIndex ? 5 : 3);
    }

private:
    QPointF getWidgetPosition(std::ptrdiff_t index) const {
        return context_.canvas.viewport().mapToWidget(points_[index]);
    }

    std::optional<std::ptrdiff_t> hitTestPoints(QPointF position) const {
        for (auto index = std::ssize(points_) - 1; index >= 0; --index) {
            if (QLineF(getWidgetPosition(index), position).length() < handleHitRadius) return index;
        }
        return std::nullopt;
    }

    /// Returns the index of the end point of the segment at `position`, if any.
    std::optional<std::ptrdiff_t> hitTestSegments(QPointF position) const {
        const Viewport& view = context_.canvas.viewport();
        for (std::ptrdiff_t end = 1; end < std::ssize(points_); ++end) {
            const Geometry segment{GeometryKind::polyline, {{points_[end - 1], points_[end]}}};
            if (computeDistanceToOutline(segment, view.mapToImage(position)) * view.scale < handleHitRadius / 2)
                return end;
        }
        return std::nullopt;
    }

    /// Replaces the line of `object`; pixels that were painted beside it stay. Lines that had stopped at the old one
    /// get those pixels, so that they have no gaps.
    static void draftEditedLine(Document& document, const ProjectSettings& settings, const ObjectPtr& object,
                                const NewObject& line) {
        const LabelEditor& editor = document.labelEditor();
        const Region oldRegion = intersectRegions(object->region, rasterizeGeometry(object->geometry, document.size()));
        ObjectRecord edited = *object;
        if (line.region.empty()) edited.geometry = {};
        document.applyDraft(makeReshapeChange(editor, settings, edited,
                                              uniteRegions(subtractRegion(object->region, oldRegion), line.region),
                                              Author::person, line.region.empty() ? Geometry{} : line.geometry));
        const Region freedRegion = subtractRegion(oldRegion, line.region);
        if (settings.allowsOverlap) return;
        for (const ObjectPtr& other : editor.objects().listInBox(computeBounds(freedRegion).expanded(1))) {
            if (other->id == object->id || other->geometry.kind != GeometryKind::polyline || other->isLocked) continue;
            document.applyDraft(makePaintChange(
                editor, settings, intersectRegions(freedRegion, rasterizeGeometry(other->geometry, document.size())),
                *other, OverwritePolicy::unpainted));
        }
    }

    void beginEditingLine(Point pixel) {
        const Box searchBox = Box{0, 0, 1, 1}
                                  .translated(pixel.x, pixel.y)
                                  .expanded(qCeil(handleHitRadius / context_.canvas.viewport().scale));
        const Document& document = *workspace_.navigator().document();
        for (const ObjectPtr& object : document.objects().listInBox(searchBox) | std::views::reverse) {
            if (object->geometry.kind != GeometryKind::polyline ||
                intersectRegions(object->region, boxToRegion(searchBox)).empty())
                continue;
            editedLine_ = object;
            points_ = object->geometry.parts.front();
            pointHistory_.clear();
            widthSpinBox_.setValue(qRound(object->geometry.width));
            refresh();
            return;
        }
        emit workspace_.statusMessage(tr("There is no traced line here."));
    }

    void endDrag() {
        draggedIndex_.reset();
        tracing_ = false;
    }

    void refresh() {
        if (points_.empty()) endDrag();
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    Workspace& workspace_;
    QSpinBox& widthSpinBox_;
    std::vector<PointF> points_;
    std::vector<std::vector<PointF>> pointHistory_;  ///< The points before each press.
    ObjectPtr editedLine_;                           ///< The original state of the line being edited.
    std::optional<std::ptrdiff_t> draggedIndex_;
    std::optional<QPointF> hoverPosition_;
    bool tracing_ = false;
};

}  // namespace

void addPolylineTool(const ToolContext& context) {
    QSpinBox* widthSpinBox =
        context.toolManager.addSetting({"lineWidth", PolylineTool::tr("Width"), PolylineTool::tr(" px"),
                                        PolylineTool::tr("The line's width, in pixels of the image"), 3, 500});
    context.toolManager.addTool(new PolylineTool(context, widthSpinBox));
}

}  // namespace dn::ui
