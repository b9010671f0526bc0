#include <QCoreApplication>
#include <QSpinBox>

#include "core/project/editing/magic_wand.h"
#include "ui/canvas/highlight.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Selects the pixels around a click that have a similar color, within the visible part of the image.
class WandTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(WandTool)

public:
    WandTool(const ToolContext& context, QSpinBox* toleranceSpinBox)
        : Tool({"wand", tr("Magic Wand"), Qt::Key_Q, Qt::CrossCursor, toleranceSpinBox}),
          context_(context),
          workspace_(context.workspace),
          toleranceSpinBox_(*toleranceSpinBox) {
        connect(toleranceSpinBox, &QSpinBox::valueChanged, this, &WandTool::updateSelection);
        connect(&workspace_.session(), &ProjectSession::currentClassChanged, this, &Layer::changed);
    }

    QString hint() const override {
        if (seeds_.empty()) return tr("Click an area of one colour. Drag right or left to take in more or less.");
        return tr("%1 accepts, and so does a click on the next object. Shift+click adds an area; %2 and %3 change the "
                  "tolerance.")
            .arg(context_.actionRegistry.getShortcutText("tool.finish"),
                 context_.actionRegistry.getShortcutText("brush.smaller"),
                 context_.actionRegistry.getShortcutText("brush.larger"));
    }

    void onPress(const PointerEvent& pointer) override {
        if (pointer.button == Qt::RightButton) {
            undoLastInput();
            return;
        }
        const Box visibleBox = context_.canvas.visibleBox();
        if (workspace_.editor().editableDocument() == nullptr || !visibleBox.contains(pointer.pixel)) return;
        if (!pointer.modifiers.testFlag(Qt::ShiftModifier)) {
            const bool asksForClass = !seeds_.empty() && !workspace_.session().currentClass();
            // The class dialog consumes the release event of this press.
            if (!selection_.contains(pointer.pixel) && (!accept() || asksForClass)) return;
            seeds_.clear();
        }
        seeds_.emplace_back(pointer.pixel, visibleBox);
        dragStart_ = {pointer.widgetPosition, toleranceSpinBox_.value()};
        updateSelection();
    }

    void onMove(const PointerEvent& pointer) override {
        if (dragStart_ && isDrag(dragStart_->first, pointer.widgetPosition))
            toleranceSpinBox_.setValue(dragStart_->second +
                                       qRound((pointer.widgetPosition.x() - dragStart_->first.x()) / 3));
    }

    void onRelease(const PointerEvent& /*pointer*/) override { dragStart_.reset(); }

    bool accept() override {
        if (selection_.empty()) return true;
        const auto id = ensureCurrentClass(context_);
        if (!id || selection_.empty()) return false;
        addObject(workspace_, tr("Magic wand"), {selection_.region(), *id});
        cancel();
        return true;
    }

    void cancel() override {
        seeds_.clear();
        dragStart_.reset();
        updateSelection();
    }

    bool undoLastInput() override {
        if (seeds_.empty()) return false;
        seeds_.pop_back();
        updateSelection();
        return true;
    }

    void blend(const RenderTarget& frame) const override {
        selection_.blend(frame, getCurrentClassColor(workspace_), context_.maskStyle.computeFillAlpha(1.2));
    }

private:
    void updateSelection() {
        Region region;
        for (const auto& [seed, visibleBox] : seeds_) {
            const Region similar = selectSimilarColor(*workspace_.navigator().document()->image(), seed,
                                                      toleranceSpinBox_.value(), visibleBox);
            region.append_range(similar);
        }
        selection_ = Highlight(std::move(region));
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    Workspace& workspace_;
    QSpinBox& toleranceSpinBox_;
    std::vector<std::pair<Point, Box>> seeds_;          ///< Each seed with the visible box at its click.
    std::optional<std::pair<QPointF, int>> dragStart_;  ///< The position and tolerance at the press.
    Highlight selection_;
};

}  // namespace

void addWandTool(const ToolContext& context) {
    QSpinBox* toleranceSpinBox =
        context.toolManager.addSetting({"wandTolerance",
                                        WandTool::tr("Tolerance"),
                                        {},
                                        WandTool::tr("How far a pixel may differ from the clicked one, of 255 levels"),
                                        24,
                                        255});
    context.toolManager.addTool(new WandTool(context, toleranceSpinBox));
}

}  // namespace dn::ui
