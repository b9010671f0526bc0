#include <QCoreApplication>
#include <numeric>

#include "core/inference/box_inspection.h"
#include "core/review/suggested_classes.h"
#include "ui/canvas/highlight.h"
#include "ui/document/label_edits.h"
#include "ui/document/suggestion_source.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/prediction_guard.h"
#include "ui/shell/tool_context.h"
#include "ui/shell/tool_manager.h"

namespace dn::ui {
namespace {

/// Accepts or rejects the predicted object under the pointer, or accepts the mask of one of the proposals there.
class AcceptTool : public Tool {
    Q_DECLARE_TR_FUNCTIONS(AcceptTool)

public:
    explicit AcceptTool(const ToolContext& context)
        : Tool({"take", tr("Accept Objects"), Qt::Key_T, Qt::PointingHandCursor}),
          context_(context),
          workspace_(context.workspace) {
        connect(&workspace_.navigator(), &ImageNavigator::predictionChanged, this, &AcceptTool::onPredictionChanged);
        connect(&workspace_.navigator(), &ImageNavigator::revisionChanged, this, &AcceptTool::cancel);
    }

    QString hint() const override {
        if (!isModelPrediction()) return tr("Click a proposed object to accept it, or right click to reject it.");
        if (!candidate_)
            return tr("Click a predicted object to accept it. Right click steps through the proposals there.");
        const QString name = QString::fromStdString(candidate_->modelClass.name);
        return candidate_->proposal ? tr("Proposal %1, %2. Click to accept it; right click for the next.")
                                          .arg(QString::number(candidate_->proposalIndex + 1), name)
                                    : tr("%1. Click to accept it, Shift+click to reject it, Ctrl+click for its whole "
                                         "class, right click for a proposal.")
                                          .arg(name);
    }

    void onMove(const PointerEvent& pointer) override {
        hoveredPixel_ = pointer.pixel;
        if (!candidate_ || !candidate_->highlight.contains(pointer.pixel))
            setCandidate(findPredictedObject(pointer.pixel));
    }

    void onPress(const PointerEvent& pointer) override {
        onMove(pointer);
        if (pointer.button == Qt::RightButton && isModelPrediction()) {
            auto next =
                findProposal(pointer.pixel, candidate_ && candidate_->proposal ? candidate_->proposalIndex + 1 : 0);
            setCandidate(next ? std::move(next) : findPredictedObject(pointer.pixel));
            return;
        }
        const bool rejects = pointer.button == Qt::RightButton || pointer.modifiers.testFlag(Qt::ShiftModifier);
        if (!candidate_ && !rejects && isModelPrediction()) setCandidate(findProposal(pointer.pixel, 0));
        if (!candidate_) return;
        if (pointer.modifiers.testFlag(Qt::ControlModifier) && !rejects) {
            context_.predictionGuard.acceptPrediction({.modelClassId = candidate_->modelClass.id});
        } else if (wasSeen(*candidate_)) {
            const Candidate candidate = *candidate_;  // The edit resets `candidate_`.
            if (rejects) rejectObject(workspace_, candidate.highlight.region());
            if (!rejects) acceptObject(workspace_, candidate.highlight.region(), candidate.modelClass);
        } else {
            context_.canvas.zoomOutTo(computeBounds(candidate_->highlight.region()));
            emit workspace_.statusMessage(rejects ? tr("Check the highlighted mask, then click again to reject it.")
                                                  : tr("Check the highlighted mask, then click again to accept it."));
        }
    }

    void onLeave() override { cancel(); }
    void cancel() override { setCandidate({}); }

    void blend(const RenderTarget& frame) const override {
        if (candidate_)
            candidate_->highlight.blend(frame,
                                        getModelClassColor(workspace_.session().settings(), candidate_->modelClass),
                                        context_.maskStyle.computeFillAlpha(0.7));
    }

    void paint(QPainter& painter, const Viewport& view) const override {
        if (!candidate_) return;
        candidate_->exposure.recordPaint(context_.canvas.visibleBox());
        if (!candidate_->proposal) return;
        QPainterPath outline;
        outline.addRect(view.mapToWidget(*candidate_->proposal));
        drawGuide(painter, outline, Qt::white, Qt::DashLine);
    }

private:
    struct Candidate {
        Highlight highlight;
        ClassInfo modelClass;
        std::optional<Box> proposal;
        std::size_t proposalIndex = 0;                     ///< Index among the pipeline's boxes.
        std::weak_ptr<const StoredPrediction> prediction;  ///< The one that it is part of.
        mutable Exposure exposure;
        bool wasSeenInOverlay = false;  ///< At the time when it was highlighted.
    };

    bool isModelPrediction() const {
        const Document* document = workspace_.navigator().document();
        return document == nullptr || !document->prediction() ||
               getSuggestionSource(*document->prediction()) == SuggestionSource::model;
    }

    /// A highlighted object outlives its prediction, so that a click accepts what the user was looking at.
    void onPredictionChanged() {
        const Document& document = *workspace_.navigator().document();
        if (candidate_ &&
            (candidate_->proposal || !document.prediction() ||
             !findUnpaintedIds(
                 workspace_.session().settings())[getPixelLabel(document.labels(), hoveredPixel_).classId]))
            cancel();
        emit hintChanged();
    }

    /// Whether the whole mask has been on screen, either highlighted or in the prediction overlay.
    bool wasSeen(const Candidate& candidate) const {
        const Box bounds = computeBounds(candidate.highlight.region());
        if (candidate.exposure.covers(bounds) || candidate.wasSeenInOverlay) return true;
        const Document& document = *workspace_.navigator().document();
        if (document.prediction() != candidate.prediction.lock()) return false;
        const ProjectSettings& settings = workspace_.session().settings();
        // The overlay is not drawn in approved rectangles or on painted background, but accepting overwrites both.
        const auto background = settings.findBackground();
        const bool isInOverlay =
            !candidate.proposal && isModelClassVisible(settings, candidate.modelClass) &&
            (!background || countPixelsPerClass(document.labels(), candidate.highlight.region())[*background] == 0) &&
            std::ranges::all_of(document.approvedBoxes(),
                                [&bounds](const Box& box) { return intersect(box, bounds).empty(); });
        return isInOverlay && context_.predictionGuard.wasSeen(bounds);
    }

    std::optional<Candidate> findPredictedObject(Point pixel) const {
        const Document* document = workspace_.navigator().document();
        if (document == nullptr || !document->prediction() || !Box::fromSize(document->size()).contains(pixel))
            return {};
        const StoredPrediction& prediction = *document->prediction();
        const auto classIndex = findClassIndexById(prediction.classes, getPixelLabel(prediction.labels, pixel).classId);
        if (!classIndex || classIndex == findBackgroundIndex(prediction.classes)) return {};
        ClassLookupTable<ClassId> identityMapping{};
        std::ranges::iota(identityMapping, 0);
        Candidate candidate{.highlight = Highlight(findRegionAt(prediction.labels, pixel, identityMapping)),
                            .modelClass = prediction.classes[*classIndex],
                            .prediction = document->prediction()};
        candidate.wasSeenInOverlay = wasSeen(candidate);
        return candidate;
    }

    /// Returns the highest-ranked proposal, from `startIndex` on, whose mask contains `pixel`.
    std::optional<Candidate> findProposal(Point pixel, std::size_t startIndex) const {
        const auto& prediction = context_.segmentationController.prediction();
        if (!prediction || workspace_.navigator().document() == nullptr) return {};
        const Size size = workspace_.navigator().document()->size();
        const ClassTable& classes = prediction->pipeline.classes();
        const ClassTable suggestedClasses =
            selectSuggestedClasses(workspace_.session().settings(), prediction->pipeline.source().info.name, classes);
        const std::vector<BoxResult>& boxes = prediction->pipeline.boxes();
        for (std::size_t index = startIndex; index < boxes.size(); ++index) {
            const BoxResult& box = boxes[index];
            if (!box.scores || !box.box.contains(pixel)) continue;
            const ClassInfo& bestClass = classes[findTopClass(box, classes).channel];
            if (isSameClassName(bestClass.name, "background") || !std::ranges::contains(suggestedClasses, bestClass))
                continue;
            Highlight highlight(maskToRegion(extractObjectMask(box, classes, Box::fromSize(size)), size));
            if (highlight.contains(pixel)) return Candidate{std::move(highlight), bestClass, box.box, index};
        }
        return {};
    }

    void setCandidate(std::optional<Candidate> candidate) {
        if (!candidate && !candidate_) return;
        candidate_ = std::move(candidate);
        emit changed();
        emit hintChanged();
    }

    const ToolContext& context_;
    Workspace& workspace_;
    std::optional<Candidate> candidate_;
    Point hoveredPixel_;
};

}  // namespace

void addAcceptTool(const ToolContext& context) { context.toolManager.addTool(new AcceptTool(context)); }

}  // namespace dn::ui
