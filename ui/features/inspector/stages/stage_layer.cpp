#include "ui/features/inspector/stages/stage_layer.h"

#include <QPainter>
#include <algorithm>

#include "ui/canvas/markers.h"

namespace dn::ui {

StageLayer::StageLayer(const InspectionState& inspection, const MaskStyle& style, CanvasRole role, QObject* parent)
    : Layer(parent), inspection_(inspection), style_(style), role_(role) {
    connect(&inspection, &InspectionState::viewChanged, this, [this] {
        contents_.reset();
        emit changed();
    });
    connect(&inspection, &InspectionState::selectionChanged, this, &StageLayer::invalidate);
    connect(&inspection.segmentationController(), &SegmentationController::predictionChanged, this,
            &StageLayer::invalidate);
    connect(&inspection.workspace().navigator(), &ImageNavigator::documentChanged, this, &StageLayer::invalidate);
    connect(&inspection.workspace().session(), &ProjectSession::settingsChanged, this, &StageLayer::invalidate);
    connect(&inspection.workspace().navigator(), &ImageNavigator::revisionChanged, this, &StageLayer::invalidate);

    const auto redraw = [this] {
        if (view()) emit changed();
    };
    connect(&inspection, &InspectionState::probeChanged, this, redraw);
    connect(&inspection.segmentationController(), &SegmentationController::editsChanged, this, redraw);
    connect(&inspection.segmentationController(), &SegmentationController::busyChanged, this, redraw);
    connect(&style, &MaskStyle::changed, this, redraw);
}

void StageLayer::invalidate() {
    contents_.reset();
    if (view()) emit changed();
}

std::optional<View> StageLayer::view() const {
    if (inspection_.workspace().navigator().document() == nullptr) return std::nullopt;
    if (role_ == CanvasRole::comparison) {
        const auto& comparison = inspection_.comparison();
        return comparison ? std::optional(comparison->otherView) : std::nullopt;
    }
    if (inspection_.isEditing()) return std::nullopt;
    return inspection_.view();
}

const StageLayer::Contents& StageLayer::contents() const {
    if (!contents_) {
        const auto& comparison = inspection_.comparison();
        const View currentView = view().value_or(View::image);
        const ClassOverlay classOverlay = comparison && showsDifference()
                                              ? makeDifferenceOverlay(currentView, comparison->otherView, inspection_)
                                              : makeViewOverlay(currentView, inspection_);
        contents_ = Contents{classOverlay, classOverlay.computeLegend()};
    }
    return *contents_;
}

void StageLayer::blend(const RenderTarget& frame) const { classOverlay().draw(frame, style_.computeFillAlpha()); }

void StageLayer::paint(QPainter& painter, const Viewport& viewport) const {
    const auto currentView = view();
    if (!currentView) return;
    painter.save();
    if (*currentView != View::image && *currentView != View::labels) {
        const SegmentationController& segmentation = inspection_.segmentationController();
        if (segmentation.isTiled() && segmentation.prediction()) {
            const QRectF tile = viewport.mapToWidget(segmentation.prediction()->pipeline.source().window);
            drawBox(painter, tile, 1, false);
            const QString caption = tr("Stages show the tile in the middle of the view");
            drawTag(painter, computeTagRect(painter, tile, caption), caption, false);
        }
        paintBoxes(painter, viewport, *currentView);
        if (const auto& probe = inspection_.probePixel()) {
            drawCrosshair(painter, viewport.mapToWidget(PointF{probe->x + 0.5, probe->y + 0.5}));
        }
    }
    drawLegend(painter, formatTitle(*currentView), contents().legend);
    painter.restore();
}

QString StageLayer::formatTitle(View currentView) const {
    QString name = getViewInfo(currentView).title();
    const SegmentationController& segmentation = inspection_.segmentationController();
    const auto stage = inspection_.findStage(currentView);
    if (stage && !(segmentation.prediction() && segmentation.prediction()->labels(*stage))) {
        if (segmentation.isBusy()) return tr("%1: working…").arg(name);
        const bool isUnsupported =
            segmentation.prediction() && !segmentation.prediction()->pipeline.hasBranch(stage->branch);
        return (isUnsupported ? tr("%1: this model has no such stage") : tr("%1: not computed")).arg(name);
    }
    if (const auto& comparison = inspection_.comparison(); comparison && showsDifference()) {
        const bool needsLabels = currentView == View::labels || comparison->otherView == View::labels;
        if (needsLabels && !isLabeled(inspection_.workspace().navigator().document()->status())) {
            return tr("This image has no labels to compare with");
        }
        const bool viewsMatch = classOverlay().ids && contents().legend.empty();
        return (viewsMatch ? tr("%1 and %2 do not differ") : tr("%1 against %2"))
            .arg(name, getViewInfo(comparison->otherView).title());
    }
    const BoxResult* box = inspection_.selectedBox();
    if (currentView == View::boxMask && box != nullptr) return tr("Mask of box %1").arg(formatBoxName(box->id));
    if (currentView == View::boxes || currentView == View::aggregate) {
        const auto aggregatedCount = std::ranges::count_if(inspection_.boxes(), &BoxResult::isEnabled);
        return tr("%1: %2 of %3").arg(name).arg(aggregatedCount).arg(inspection_.boxes().size());
    }
    if (stage && stage->crf && stage != segmentation.prediction()->pipeline.finalStage()) {
        return tr("%1 (not used in the result)").arg(name);
    }
    return name;
}

void StageLayer::paintBoxes(QPainter& painter, const Viewport& viewport, View currentView) const {
    const auto formatCaption = [](const BoxResult& box) {
        return box.objectness ? QString("%1 · %2").arg(formatBoxName(box.id)).arg(*box.objectness, 0, 'f', 2)
                              : formatBoxName(box.id);
    };
    const BoxResult* selected = inspection_.selectedBox();
    if (currentView == View::boxes) {
        // The highest-ranked boxes are drawn last and most opaque, and their tags are positioned first.
        const auto boxes = inspection_.boxes();
        for (auto rank = std::ssize(boxes) - 1; rank >= 0; --rank) {
            const BoxResult& box = boxes[rank];
            const double opacity = box.objectness ? std::max(0.25, 1 - 0.04 * static_cast<double>(rank)) : 1;
            drawBox(painter, viewport.mapToWidget(box.box), box.isEnabled ? opacity : 0.35, box.isEnabled);
        }
        constexpr int maxTaggedProposals = 20;
        QRegion occupied;
        if (selected != nullptr) {
            occupied = computeTagRect(painter, viewport.mapToWidget(inspection_.getEditedBox(*selected)),
                                      formatCaption(*selected));
        }
        for (const BoxResult& box : boxes) {
            const QRect captionRect = computeTagRect(painter, viewport.mapToWidget(box.box), formatCaption(box));
            const bool isLowRanked = box.objectness && box.id >= maxTaggedProposals;
            if (!box.isEnabled || isLowRanked || occupied.intersects(captionRect)) continue;
            occupied += captionRect;
            drawTag(painter, captionRect, formatCaption(box), false);
        }
    }
    if (selected == nullptr || !inspection_.showsSelectedBox(currentView)) return;
    if (currentView == View::boxMask) drawBox(painter, viewport.mapToWidget(selected->scores->crop), 0.8, false);
    drawSelectedBox(painter, viewport.mapToWidget(inspection_.getEditedBox(*selected)), formatCaption(*selected),
                    inspection_.isBoxEnabled(selected->id));
}

}  // namespace dn::ui
