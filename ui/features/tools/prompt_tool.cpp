#include <QCoreApplication>
#include <QSettings>

#include "core/domain/prompt_bounds.h"
#include "ui/canvas/highlight.h"
#include "ui/document/label_edits.h"
#include "ui/features/classes/class_dialogs.h"
#include "ui/features/tools/prompt_edits.h"
#include "ui/features/tools/prompt_markers.h"
#include "ui/features/tools/reopened_object.h"
#include "ui/inference/hover_preview.h"
#include "ui/inference/prompt_controller.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Returns the name of the predicted class with the most pixels in `region`, or an empty string if that is the
/// background.
QString findDominantPredictedClassName(const Document& document, const Region& region) {
    const auto& prediction = document.prediction();
    if (!prediction || prediction->classes.empty()) return {};
    const ClassLookupTable<std::int64_t> areas = countPixelsPerClass(prediction->labels, region);
    const auto& dominantClass =
        std::ranges::max(prediction->classes, {}, [&](const ClassInfo& info) { return areas[info.id]; });
    return isSameClassName(dominantClass.name, "background") ? QString() : QString::fromStdString(dominantClass.name);
}

/// Collects a box and clicks as a prompt, from which the model predicts an object's mask.
class PromptTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(PromptTool)

public:
    explicit PromptTool(const ToolContext& context)
        : Tool({"prompt", tr("Box and Clicks"), Qt::Key_R}),
          context_(context),
          workspace_(context.workspace),
          promptController_(context.promptController),
          hoverPreview_(context.promptController) {
        connect(&workspace_.session(), &ProjectSession::currentClassChanged, this, &PromptTool::refresh);
        connect(&workspace_.navigator(), &ImageNavigator::predictionChanged, this, &Tool::hintChanged);
        connect(&workspace_.navigator(), &ImageNavigator::revisionChanged, this, &Tool::hintChanged);
        connect(&hoverPreview_, &HoverPreview::maskChanged, this, [this](const Region& region) {
            if (region == hoverMask_.region()) return;
            hoverMask_ = Highlight(region);
            emit changed();
        });
        context.actionRegistry.addAction(Menu::edit,
                                         {"prompt.nextCandidate",
                                          tr("Next Candidate Mask"),
                                          {Qt::Key_Slash, Qt::Key_QuoteLeft},
                                          {},
                                          Requirement::image},
                                         [this] { selectNextCandidate(); });
        context.actionRegistry.addToggleAction(
            Menu::edit, {"prompt.acceptOnRelease", tr("Accept Boxes on Release"), {Qt::SHIFT | Qt::Key_R}},
            acceptsOnRelease_, [this](bool enabled) {
                acceptsOnRelease_ = enabled;
                QSettings().setValue("prompt/acceptOnRelease", enabled);
                refresh();
            });
    }

    QString hint() const override {
        if (promptHistory_.empty()) {
            if (acceptsOnRelease_) {
                return tr("Drag a box around an object: it is accepted on release. %1 turns this off.")
                    .arg(context_.actionRegistry.getShortcutText("prompt.acceptOnRelease"));
            }
            const Document* document = workspace_.navigator().document();
            if (document == nullptr || !document->prediction() || isLabeled(document->status())) {
                return tr("Drag a box around an object, or click on it. Ctrl+click corrects one. %1 approves the "
                          "image.")
                    .arg(context_.actionRegistry.getShortcutText("image.approve"));
            }
            return tr("Drag a box around an object, or click on it. Stripes are predicted: %1 accepts them.")
                .arg(context_.actionRegistry.getShortcutText("image.accept"));
        }
        if (!request_->isFinished()) {
            return tr("Finding the object… %1 queues it, so that you can go on.")
                .arg(context_.actionRegistry.getShortcutText("tool.finish"));
        }
        if (request_->error()) return describePromptFailure(*request_);
        if (mask_.empty()) return tr("No object was found. Click on it, or draw another box.");
        if (getReopenedObject() != nullptr) {
            return tr("Correcting an object: click to include, right-click to exclude. %1 accepts, %2 cancels.")
                .arg(context_.actionRegistry.getShortcutText("tool.finish"),
                     context_.actionRegistry.getShortcutText("tool.cancel"));
        }
        if (getCandidateCount() > 1) {
            return tr("Candidate %1 of %2: press %3 for the next. %4 accepts. Click to include, right-click to "
                      "exclude.")
                .arg(request_->trace().selectedIndex + 1)
                .arg(getCandidateCount())
                .arg(context_.actionRegistry.getShortcutText("prompt.nextCandidate"),
                     context_.actionRegistry.getShortcutText("tool.finish"));
        }
        return tr("%1 accepts, %2 cancels. Click to include, right-click to exclude. A digit picks the class.")
            .arg(context_.actionRegistry.getShortcutText("tool.finish"),
                 context_.actionRegistry.getShortcutText("tool.cancel"));
    }

    void onPress(const PointerEvent& pointer) override {
        if (pressEvent_ || workspace_.editor().editableDocument() == nullptr) return;
        pressEvent_ = pointer;
        resizeAnchor_ = findOppositeCorner(pointer.widgetPosition);
    }

    void onMove(const PointerEvent& pointer) override {
        hoverPosition_ = pointer.widgetPosition;
        if (pressEvent_ && pressEvent_->button == Qt::LeftButton &&
            (draggedBox_ || isDrag(pressEvent_->widgetPosition, pointer.widgetPosition))) {
            draggedBox_ =
                intersect(makeBoxFromCorners(resizeAnchor_.value_or(pressEvent_->imagePosition), pointer.imagePosition),
                          Box::fromSize(workspace_.navigator().document()->size()));
        }
        hoverPreview_.setPixel(shouldPreview(pointer.pixel) ? std::optional(pointer.pixel) : std::nullopt);
        emit changed();
    }

    void onRelease(const PointerEvent& pointer) override {
        if (!pressEvent_ || pointer.button != pressEvent_->button) return;
        onMove(pointer);
        const PointerEvent pressEvent = *std::exchange(pressEvent_, std::nullopt);
        if (const auto box = std::exchange(draggedBox_, std::nullopt)) {
            if (!box->empty()) addBox(*box);
        } else if (Box::fromSize(workspace_.navigator().document()->size()).contains(pressEvent.pixel)) {
            const bool excludes =
                pressEvent.button == Qt::RightButton || pressEvent.modifiers.testFlag(Qt::ShiftModifier);
            if (excludes || !pressEvent.modifiers.testFlag(Qt::ControlModifier)) {
                addPoint(pressEvent.pixel, excludes);
            } else if (const auto object = reopenObject(workspace_, pressEvent.pixel)) {
                pushStep(makeCorrectionPrompt(object->region), object);
            }
        }
    }

    void onLeave() override {
        hoverPosition_.reset();
        hoverPreview_.setPixel({});
        emit changed();
    }

    bool accept() override {
        if (!request_) return true;
        const auto request = request_;
        const Box bounds = computePromptBounds(request->prompt());
        const QString imageName = QString::fromStdString(workspace_.navigator().document()->name());
        // The current image can change while a dialog is open, which cancels the prompt.
        const auto isInterrupted = [&] {
            if (request_ == request) return false;
            emit workspace_.editor().editFailed(
                tr("%1: the object was not added, because the image was closed.").arg(imageName));
            return true;
        };
        if (request->isFinished() && request->region().empty()) {
            emit workspace_.editor().editFailed(
                EditController::tr("%1: %2: %3").arg(imageName, tr("Add object"), describePromptFailure(*request)));
            return false;
        }

        const auto object = promptHistory_.back().object;
        const auto id = object                                ? resolveClass(*object)
                        : workspace_.session().currentClass() ? workspace_.session().currentClass()
                                                              : askForFirstClass(bounds);
        if (!id || isInterrupted()) return false;
        if (object && !object->modelClass) {
            const bool isUnchanged = request->isFinished() && request->region() == object->region;
            if (!isUnchanged && !submitCorrection(workspace_, request, object)) return false;
        } else if (!request->isFinished() || request->region().empty() ||
                   workspace_.navigator().document()->hasQueuedEdits()) {
            if (!enqueuePromptedObject(workspace_, request, *id)) return false;
        } else if (!addPromptedObject(workspace_, request->region(), *id)) {
            return false;
        }
        // A drag in progress continues as the next box, unless it is resizing the accepted box.
        if (resizeAnchor_) cancel();
        promptHistory_.clear();
        requestMask();
        return true;
    }

    void cancel() override {
        promptHistory_.clear();
        pressEvent_.reset();
        draggedBox_.reset();
        requestMask();
    }

    bool undoLastInput() override {
        if (promptHistory_.empty()) return false;
        promptHistory_.pop_back();
        requestMask();
        return true;
    }

    void blend(const RenderTarget& frame) const override {
        hoverMask_.blend(frame, getCurrentClassColor(workspace_), context_.maskStyle.computeFillAlpha(0.6),
                         Highlight::Outline::dashed);
        removedMask_.blend(frame, {}, 150, Highlight::Outline::dashed);
        mask_.blend(frame, getMaskColor(), context_.maskStyle.computeFillAlpha(1.2),
                    request_ && request_->isFinished() ? Highlight::Outline::solid : Highlight::Outline::dashed);
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (hoverPosition_ && !draggedBox_) drawAlignmentLines(painter, *hoverPosition_, context_.canvas.size());
        Prompt prompt = promptHistory_.empty() ? Prompt() : promptHistory_.back().prompt;
        if (draggedBox_) prompt.box = draggedBox_;
        drawPromptMarkers(painter, view, prompt);

        const ClassInfo* classInfo = findMaskClass();
        if (classInfo == nullptr || mask_.empty()) return;
        drawCaptionAbove(painter, view.mapToWidget(prompt.box.value_or(computeBounds(mask_.region()))),
                         QString::fromStdString(classInfo->name));
    }

private:
    struct PromptStep {
        Prompt prompt;
        std::optional<int> candidateIndex;             ///< Set if the user has selected a candidate.
        std::shared_ptr<const ReopenedObject> object;  ///< Null for a new object.
    };

    static Prompt makeCorrectionPrompt(const Region& region) {
        return {.initialMask = std::make_shared<const CroppedMask>(regionToMask(region, computeBounds(region)))};
    }

    void pushStep(Prompt prompt, std::shared_ptr<const ReopenedObject> object = {}) {
        promptHistory_.push_back({.prompt = std::move(prompt), .object = std::move(object)});
        requestMask();
    }

    /// Starts a new object, unless the drag has resized the current box.
    void addBox(const Box& box) {
        Prompt prompt = resizeAnchor_ && !promptHistory_.empty() ? promptHistory_.back().prompt : Prompt();
        prompt.box = box;
        pushStep(std::move(prompt));
        if (acceptsOnRelease_) accept();
    }

    void addPoint(Point pixel, bool excludes) {
        if (excludes && promptHistory_.empty()) return;
        PromptStep step = promptHistory_.empty() ? PromptStep() : promptHistory_.back();
        // A selected candidate replaces the input that led to it.
        if (step.candidateIndex && !request_->region().empty()) step.prompt = makeCorrectionPrompt(request_->region());
        (excludes ? step.prompt.exclude : step.prompt.include).push_back(pixel);
        pushStep(std::move(step.prompt), std::move(step.object));
    }

    const ReopenedObject* getReopenedObject() const {
        return promptHistory_.empty() ? nullptr : promptHistory_.back().object.get();
    }

    std::optional<ClassId> resolveClass(const ReopenedObject& object) {
        return object.modelClass ? resolveModelClass(workspace_, *object.modelClass) : object.classId;
    }

    const ClassInfo* findMaskClass() const {
        const ReopenedObject* object = getReopenedObject();
        if (object != nullptr && object->modelClass) return &*object->modelClass;
        return workspace_.session().settings().findClass(
            object != nullptr ? object->classId : workspace_.session().currentClass().value_or(unpaintedId));
    }

    Rgb getMaskColor() const {
        const ReopenedObject* object = getReopenedObject();
        if (object == nullptr) return getCurrentClassColor(workspace_);
        const ProjectSettings& settings = workspace_.session().settings();
        return object->modelClass ? getModelClassColor(settings, *object->modelClass)
                                  : getLabelColor(settings, object->classId);
    }

    /// Whether a click on `pixel` would start a prompt for a new object.
    bool shouldPreview(Point pixel) const {
        const Document* document = workspace_.navigator().document();
        return promptHistory_.empty() && !draggedBox_ && document != nullptr &&
               Box::fromSize(document->size()).contains(pixel) &&
               !selectAvailablePixels(*document, workspace_.session().settings(), {{pixel.y, pixel.x, pixel.x + 1}})
                    .empty();
    }

    int getCandidateCount() const {
        const MaskCandidates* candidates = request_ ? request_->trace().candidates.get() : nullptr;
        return candidates != nullptr ? static_cast<int>(candidates->candidates.size()) : 0;
    }

    void selectNextCandidate() {
        if (getCandidateCount() < 2) {
            emit workspace_.statusMessage(tr("There is no other candidate mask."));
            return;
        }
        const int index = (request_->trace().selectedIndex + 1) % getCandidateCount();
        promptHistory_.back().candidateIndex = index;
        request_->selectCandidate(index);
    }

    /// If `position` is on a corner of the box, returns the opposite corner, which stays fixed while resizing.
    std::optional<PointF> findOppositeCorner(QPointF position) const {
        if (promptHistory_.empty() || !promptHistory_.back().prompt.box) return std::nullopt;
        const auto corners = getBoxCorners(*promptHistory_.back().prompt.box);
        for (std::size_t i = 0; i < corners.size(); ++i) {
            if (QLineF(context_.canvas.viewport().mapToWidget(corners[i]), position).length() < 9)
                return corners[(i + 2) % 4];
        }
        return std::nullopt;
    }

    /// Suggests the class that is predicted under the mask, or in `bounds` while there is no mask yet.
    std::optional<ClassId> askForFirstClass(const Box& bounds) {
        const Document& document = *workspace_.navigator().document();
        const Region region =
            mask_.empty() ? maskToRegion({bounds, Mask(bounds.size(), 255)}, document.size()) : mask_.region();
        return askForNewClass(context_, findDominantPredictedClassName(document, region));
    }

    /// The previous or hovered mask stays visible, as provisional, until the new request has one.
    void requestMask() {
        if (request_) request_->disconnect(this);
        if (promptHistory_.empty()) {
            request_.reset();
        } else {
            request_ =
                promptController_.requestMask(promptHistory_.back().prompt, promptHistory_.back().candidateIndex);
            connect(request_.get(), &PromptRequest::maskChanged, this, &PromptTool::showMask);
            if (!hoverMask_.empty()) mask_ = hoverMask_;
        }
        hoverPreview_.setPixel({});
        if (!request_ || request_->isFinished()) return showMask();
        refresh();
    }

    void showMask() {
        mask_ = request_ ? Highlight(request_->region()) : Highlight();
        const ReopenedObject* object = getReopenedObject();
        removedMask_ = object != nullptr ? Highlight(subtractRegion(object->region, mask_.region())) : Highlight();
        refresh();
    }

    void refresh() {
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    Workspace& workspace_;
    PromptController& promptController_;
    std::vector<PromptStep> promptHistory_;   ///< The prompt after each box and click.
    std::shared_ptr<PromptRequest> request_;  ///< For the last element of `promptHistory_`.
    Highlight mask_;
    Highlight removedMask_;  ///< The pixels that a reopened object would lose.
    HoverPreview hoverPreview_;
    Highlight hoverMask_;
    bool acceptsOnRelease_ = QSettings().value("prompt/acceptOnRelease", false).toBool();
    std::optional<PointerEvent> pressEvent_;
    std::optional<PointF> resizeAnchor_;
    std::optional<Box> draggedBox_;
    std::optional<QPointF> hoverPosition_;
};

}  // namespace

void addPromptTool(const ToolContext& context) { context.toolManager.addTool(new PromptTool(context)); }

}  // namespace dn::ui
