#include <QCoreApplication>
#include <QPainter>
#include <QSpinBox>

#include "ui/common/formatting.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Paints or erases. A stroke extends the first object of its class that it touches, or else creates a new object.
class BrushTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(BrushTool)

public:
    BrushTool(Info info, const ToolContext& context, bool erases)
        : Tool(std::move(info)), context_(context), diameterSpinBox_(*this->info().settingSpinBox), erases_(erases) {
        connect(&diameterSpinBox_, &QSpinBox::valueChanged, this, &Layer::changed);
    }

    QString hint() const override {
        return erases_ ? tr("Drag to erase. Locked and hidden classes are left alone.")
                       : tr("Drag to paint; right-drag erases. Hold Ctrl to start a new object beside another.");
    }

    void onPress(const PointerEvent& pointer) override {
        Workspace& workspace = context_.workspace;
        if (stroke_ || workspace.editor().editableDocument() == nullptr) return;
        const auto id = erases_ || pointer.button != Qt::LeftButton ? unpaintedId : workspace.session().currentClass();
        // The dialog consumes the release event of this press, so no stroke is started.
        if (!id) askForNewClass(context_);
        if (!id || !prepareClassForPainting(workspace, *id)) return;
        stroke_ = {.classId = *id,
                   .button = pointer.button,
                   .canJoinObject = !pointer.modifiers.testFlag(Qt::ControlModifier),
                   .isDeferred = workspace.navigator().document()->hasQueuedEdits()};
        onMove(pointer);
    }

    void onMove(const PointerEvent& pointer) override {
        onLeave();
        hoverPosition_ = pointer.imagePosition;
        emit regionChanged(computeCursorBox(pointer.imagePosition));
        if (stroke_) addPoint(pointer.imagePosition);
    }

    void onRelease(const PointerEvent& pointer) override {
        if (!stroke_ || pointer.button != stroke_->button) return;
        addPoint(pointer.imagePosition);
        accept();
    }

    void onLeave() override {
        if (const auto oldPosition = std::exchange(hoverPosition_, std::nullopt))
            emit regionChanged(computeCursorBox(*oldPosition));
    }

    bool accept() override {
        const auto stroke = std::exchange(stroke_, std::nullopt);
        if (!stroke) return true;
        const bool erases = stroke->classId == unpaintedId;
        const QString text = erases ? tr("Erase") : tr("Brush");
        Document& currentDocument = *context_.workspace.navigator().document();
        if (!stroke->isDeferred) {
            currentDocument.commit(text);
            return true;
        }
        const auto apply = [text, stroke = *stroke](Document& document, const ProjectSettings& settings) {
            Stroke replay = stroke;
            for (std::size_t index = 0; index < stroke.points.size(); ++index)
                draftSegment(document, settings, replay, index);
            document.commit(text);
            return QString();
        };
        submitEdit(
            context_.workspace,
            {.text = text,
             .apply = apply,
             .preview = {.region = rasterizePath(stroke->points, stroke->diameters.back(), currentDocument.size()),
                         .classId = stroke->classId},
             .erases = erases});
        emit changed();
        return true;
    }

    void cancel() override { undoLastInput(); }

    bool undoLastInput() override {
        if (!std::exchange(stroke_, std::nullopt)) return false;
        context_.workspace.navigator().document()->discardDraft();
        emit changed();
        return true;
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (stroke_ && stroke_->isDeferred) {
            QColor color = stroke_->classId == unpaintedId
                               ? QColor(Qt::black)
                               : toQColor(getLabelColor(context_.workspace.session().settings(), stroke_->classId));
            color.setAlpha(120);
            painter.strokePath(
                makePolylinePath(stroke_->points, view),
                QPen(color, diameterSpinBox_.value() * view.scale, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        }
        if (!hoverPosition_) return;
        const double radius = diameterSpinBox_.value() * view.scale / 2;
        QPainterPath outline;
        outline.addEllipse(view.mapToWidget(*hoverPosition_), radius, radius);
        drawGuide(painter, outline, Qt::white, erases_ ? Qt::DashLine : Qt::SolidLine);
    }

private:
    struct Stroke {
        ClassId classId;
        Qt::MouseButton button;
        bool canJoinObject;
        /// Edits were queued when it began, so it is only recorded, and is drafted after them.
        bool isDeferred;
        std::vector<PointF> points;
        std::vector<int> diameters;  ///< One per element of `points`.
        ObjectRecord target;         ///< As it was before the stroke.
        Region paintedRegion;
    };

    void addPoint(PointF point) {
        stroke_->points.push_back(point);
        stroke_->diameters.push_back(diameterSpinBox_.value());
        if (stroke_->isDeferred) {
            emit changed();
            return;
        }
        Workspace& workspace = context_.workspace;
        try {
            draftSegment(*workspace.navigator().document(), workspace.session().settings(), *stroke_,
                         stroke_->points.size() - 1);
        } catch (const Error& error) {
            cancel();
            emit workspace.statusMessage(ProjectSession::tr("Not changed: %1.").arg(QString::fromUtf8(error.what())));
        }
    }

    /// Drafts the segment that ends at the point `index`. Call it for each point in order.
    static void draftSegment(Document& document, const ProjectSettings& settings, Stroke& stroke, std::size_t index) {
        const LabelEditor& editor = document.labelEditor();
        if (index == 0) {
            stroke.target = createPaintTarget(editor, settings, stroke.classId);
            stroke.canJoinObject = stroke.canJoinObject && stroke.target.id != 0;
        }
        // Each pixel is painted once, or erasing would continue into the objects beneath.
        Region region = subtractRegion(rasterizeStroke(stroke.points[index == 0 ? 0 : index - 1], stroke.points[index],
                                                       stroke.diameters[index], document.size()),
                                       stroke.paintedRegion);
        stroke.paintedRegion = uniteRegions(stroke.paintedRegion, region);
        if (stroke.canJoinObject) {
            if (const ObjectPtr touched =
                    findTouchingObject(editor, region, stroke.classId, settings.computeIdRemap(), stroke.target.id)) {
                document.discardDraft();
                stroke.target = *editor.objects().findById(touched->id);
                stroke.canJoinObject = false;
                region = stroke.paintedRegion;
            }
        }
        const ObjectPtr drafted = editor.objects().findById(stroke.target.id);
        document.applyDraft(
            makePaintChange(editor, settings, region, drafted ? *drafted : stroke.target, OverwritePolicy::everything));
    }

    Box computeCursorBox(PointF center) const {
        return Box{0, 0, 1, 1}
            .translated(qFloor(center.x), qFloor(center.y))
            .expanded(diameterSpinBox_.value() / 2 + 1);
    }

    const ToolContext& context_;
    const QSpinBox& diameterSpinBox_;
    bool erases_;
    std::optional<PointF> hoverPosition_;
    std::optional<Stroke> stroke_;
};

}  // namespace

void addBrushTools(const ToolContext& context) {
    ToolManager& toolManager = context.toolManager;
    QSpinBox* diameterSpinBox =
        toolManager.addSetting({"brushSize", BrushTool::tr("Size"), BrushTool::tr(" px"),
                                BrushTool::tr("The brush's diameter, in pixels of the image"), 16, 2000});
    toolManager.addTool(
        new BrushTool({"brush", BrushTool::tr("Brush"), Qt::Key_B, Qt::CrossCursor, diameterSpinBox}, context, false));
    toolManager.addTool(
        new BrushTool({"eraser", BrushTool::tr("Eraser"), Qt::Key_E, Qt::CrossCursor, diameterSpinBox}, context, true));
}

}  // namespace dn::ui
