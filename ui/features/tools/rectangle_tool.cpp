#include <QCoreApplication>
#include <QPainter>

#include "ui/canvas/markers.h"
#include "ui/document/label_edits.h"
#include "ui/shell/approval.h"
#include "ui/shell/edit_barrier.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

constexpr QRgb approvedColor = 0xff5fd38d;

QPainterPath makeUnionOutline(std::span<const Box> boxes, const Viewport& view) {
    QPainterPath path;
    path.setFillRule(Qt::WindingFill);
    for (const Box& box : boxes) path.addRect(view.mapToWidget(box));
    return path.simplified();
}

/// Outlines the current image's approved rectangles, regardless of the active tool.
class ApprovedLayer : public Layer {
    Q_DECLARE_TR_FUNCTIONS(ApprovedLayer)

public:
    explicit ApprovedLayer(const ToolContext& context) : Layer(&context.rootWidget), context_(context) {
        for (const auto signal : {&ImageNavigator::documentChanged, &ImageNavigator::revisionChanged}) {
            connect(&context.workspace.navigator(), signal, this, [this] {
                const Document* document = context_.workspace.navigator().document();
                const auto newBoxes = document != nullptr ? document->approvedBoxes() : std::vector<Box>();
                if (std::exchange(boxes_, newBoxes) != newBoxes) emit changed();
            });
        }
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (boxes_.empty() || context_.maskStyle.hidden() || !context_.labelLayer.isVisible()) return;
        painter.setRenderHint(QPainter::Antialiasing, false);
        drawGuide(painter, makeUnionOutline(boxes_, view), approvedColor);
        for (const Box& box : boxes_) {
            const QRect captionRect = computeTagRect(painter, view.mapToWidget(box), tr("Approved"));
            if (2 * captionRect.width() < box.width() * view.scale &&
                !intersect(box, context_.canvas.visibleBox()).empty())
                drawTag(painter, captionRect, tr("Approved"), false);
        }
    }

private:
    const ToolContext& context_;
    std::vector<Box> boxes_;
};

/// Approves a part of an image, so that the rest need not be labeled. While it is active, the rest is dimmed.
class RectangleTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(RectangleTool)

public:
    explicit RectangleTool(const ToolContext& context)
        : Tool({"rectangle", tr("Approve a Rectangle"), Qt::Key_U}), context_(context), workspace_(context.workspace) {
        context.actionRegistry
            .addAction(
                Menu::image,
                {"image.approveSeen", tr("Approve the &Visible Part"), {Qt::SHIFT | Qt::Key_U}, {}, Requirement::image},
                [this] {
                    if (context_.toolManager.activeTool().accept()) approve(context_.canvas.visibleBox(), false);
                })
            ->setAutoRepeat(false);
    }

    QString hint() const override {
        return tr(
            "Drag around a part that is fully labelled: training ignores all else in this image. Right click withdraws "
            "one.");
    }

    void onPress(const PointerEvent& pointer) override {
        if (workspace_.editor().editableDocument() == nullptr) return;
        if (pointer.button == Qt::LeftButton) {
            pressEvent_ = pointer;
            return;
        }
        Document* document = waitForDocument();
        if (document == nullptr) return;
        std::vector<Box> approvedBoxes = document->approvedBoxes();
        if (std::erase_if(approvedBoxes, [&](const Box& box) { return box.contains(pointer.pixel); }) > 0)
            document->commit(tr("Withdraw rectangle"), std::move(approvedBoxes));
    }

    void onMove(const PointerEvent& pointer) override {
        if (!pressEvent_ || (draggedBox_.empty() && !isDrag(pressEvent_->widgetPosition, pointer.widgetPosition)))
            return;
        draggedBox_ = intersect(makeBoxFromCorners(pressEvent_->imagePosition, pointer.imagePosition),
                                Box::fromSize(workspace_.navigator().document()->size()));
        emit changed();
    }

    void onRelease(const PointerEvent& pointer) override {
        if (!pressEvent_ || pointer.button != Qt::LeftButton) return;
        onMove(pointer);
        const bool shouldAcceptPrediction =
            std::exchange(pressEvent_, std::nullopt)->modifiers.testFlag(Qt::ShiftModifier);
        approve(Box(draggedBox_), shouldAcceptPrediction);
        cancel();
    }

    void cancel() override {
        pressEvent_.reset();
        draggedBox_ = {};
        emit changed();
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        const Document* document = workspace_.navigator().document();
        if (document == nullptr) return;
        QRegion ignored = view.mapToWidget(Box::fromSize(document->size())).toRect();
        for (const Box& box : document->approvedBoxes()) ignored -= view.mapToWidget(box).toRect();
        ignored -= view.mapToWidget(draggedBox_).toRect();
        if (!draggedBox_.empty() || !document->approvedBoxes().empty()) {
            for (const QRect& rect : ignored) painter.fillRect(rect, QColor(0, 0, 0, 110));
        }
        if (!draggedBox_.empty())
            drawGuide(painter, makeUnionOutline({&draggedBox_, 1}, view), approvedColor, Qt::DashLine);
    }

private:
    /// Waits for queued edits and returns the editable document, or null. The approval dialogs depend on its final
    /// labels.
    Document* waitForDocument() {
        Document* document = workspace_.editor().editableDocument();
        if (document == nullptr || (document->hasQueuedEdits() && !waitForQueuedEdits(context_))) return nullptr;
        return workspace_.navigator().document() == document ? document : nullptr;
    }

    void approve(const Box& box, bool shouldAcceptPrediction) {
        Document* document = box.empty() ? nullptr : waitForDocument();
        if (document == nullptr) return;
        if (document->status() == ImageStatus::approved) {
            emit workspace_.statusMessage(tr("All of this image is approved already."));
            return;
        }
        if (shouldAcceptPrediction &&
            context_.predictionGuard.acceptBeforeApproval(box) == PredictionGuard::Outcome::rejected)
            return;
        if (!resolvePredictionBeforeApproval(context_, box)) return;
        std::vector<Box> approvedBoxes = document->approvedBoxes();
        std::erase_if(approvedBoxes, [&box](const Box& existing) { return intersect(existing, box) == existing; });
        approvedBoxes.push_back(box);
        document->commit(tr("Approve rectangle"), std::move(approvedBoxes));
    }

    const ToolContext& context_;
    Workspace& workspace_;
    std::optional<PointerEvent> pressEvent_;
    Box draggedBox_;
};

}  // namespace

void addRectangleTool(const ToolContext& context) {
    context.canvas.addLayer(new ApprovedLayer(context), Layer::toolLevel + 1);
    context.toolManager.addTool(new RectangleTool(context));
}

}  // namespace dn::ui
