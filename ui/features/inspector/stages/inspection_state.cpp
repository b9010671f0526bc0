#include "ui/features/inspector/stages/inspection_state.h"

#include <algorithm>

namespace dn::ui {

InspectionState::InspectionState(Workspace& workspace, const ModelManager& modelManager,
                                 SegmentationController& segmentation, QObject* parent)
    : QObject(parent), workspace_(workspace), modelManager_(modelManager), segmentationController_(segmentation) {
    connect(&segmentation, &SegmentationController::imageChanged, this, [this] {
        selectedBoxId_ = 0;
        probePixel_.reset();
        emit selectionChanged();
        emit probeChanged();
    });
    connect(&segmentation, &SegmentationController::optionsChanged, this, &InspectionState::requestVisibleStages);
}

void InspectionState::setView(View view) {
    const View previousView = std::exchange(view_, view);
    if (previousView == view) return;
    if (comparison_ && comparison_->otherView == view) comparison_->otherView = previousView;
    requestVisibleStages();
    emit viewChanged();
}

void InspectionState::setComparison(const std::optional<Comparison>& comparison) {
    if (std::exchange(comparison_, comparison) == comparison) return;
    requestVisibleStages();
    emit viewChanged();
}

bool InspectionState::showsDifference() const {
    return comparison_ && comparison_->asDifference && hasClassMap(view_) && hasClassMap(comparison_->otherView);
}

void InspectionState::returnToEditing() {
    view_ = View::labels;
    if (showsDifference()) comparison_.reset();
    requestVisibleStages();
    emit viewChanged();
}

std::optional<Stage> InspectionState::findStage(View view) const {
    return getViewStage(view, segmentationController_.options().branch);
}

void InspectionState::setInspectorOpen(bool open) {
    inspectorOpen_ = open;
    requestVisibleStages();
    emit selectionChanged();
}

void InspectionState::requestVisibleStages() {
    std::vector<Stage> stages;
    for (const View view :
         {view_, comparison_ ? comparison_->otherView : View::image, inspectorOpen_ ? View::boxes : View::image}) {
        if (const auto requiredStage = findStage(view)) stages.push_back(*requiredStage);
    }
    segmentationController_.setVisibleStages(std::move(stages));
}

std::span<const BoxResult> InspectionState::boxes() const {
    const auto& prediction = segmentationController_.prediction();
    if (!prediction || !prediction->pipeline.findCachedProbabilities({Branch::boxes})) return {};
    return prediction->pipeline.boxes();
}

Box InspectionState::getEditedBox(const BoxResult& box) const {
    const auto found = segmentationController_.edits().manualBoxes.find(box.id);
    return found == segmentationController_.edits().manualBoxes.end() ? box.box : found->second;
}

const BoxResult* InspectionState::selectedBox() const {
    const auto allBoxes = boxes();
    const auto found = std::ranges::find(allBoxes, selectedBoxId_, &BoxResult::id);
    if (found != allBoxes.end()) return &*found;
    const bool isBeingScored =
        selectedBoxId_ >= firstAddedBoxId && segmentationController_.edits().manualBoxes.contains(selectedBoxId_);
    return allBoxes.empty() || isBeingScored ? nullptr : &allBoxes.front();
}

void InspectionState::selectBox(int id) {
    if (std::exchange(selectedBoxId_, id) != id) emit selectionChanged();
}

bool InspectionState::showsSelectedBox(View view) const {
    return view == View::boxes || view == View::boxMask ||
           (inspectorOpen_ && findStage(view) && view != View::wholeImage);
}

void InspectionState::setBoxEnabled(int id, bool enabled) {
    BoxEdits edits = segmentationController_.edits();
    if (enabled) {
        edits.disabledIds.erase(id);
    } else {
        edits.disabledIds.insert(id);
    }
    segmentationController_.setEdits(edits);
}

void InspectionState::moveBox(int id, const Box& box) {
    BoxEdits edits = segmentationController_.edits();
    edits.manualBoxes[id] = box;
    segmentationController_.setEdits(edits);
}

void InspectionState::addBox(const Box& box) {
    BoxEdits edits = segmentationController_.edits();
    edits.largestBoxLimit.reset();
    const int id = edits.add(box);
    segmentationController_.setEdits(edits);
    selectBox(id);
}

void InspectionState::setProbePixel(Point pixel) {
    probePixel_ = pixel;
    emit probeChanged();
}

QString formatBoxName(int id) {
    return id < firstAddedBoxId ? QString::number(id + 1) : '+' + QString::number(id - firstAddedBoxId + 1);
}

}  // namespace dn::ui
