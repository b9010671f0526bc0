#pragma once

#include <QObject>
#include <optional>
#include <span>

#include "ui/document/workspace.h"
#include "ui/features/inspector/stages/view.h"
#include "ui/inference/segmentation_controller.h"

namespace dn::ui {

/// A second view, displayed beside the first or as the pixels where the two differ.
struct Comparison {
    View otherView = View::labels;
    bool asDifference = false;
    bool operator==(const Comparison&) const = default;
};

/// The current view, the selected box and the probed pixel. It is shared by the canvas and the inspector panels, and
/// requests the stages that they need from the segmentation controller. It has no widgets.
class InspectionState : public QObject {
    Q_OBJECT

public:
    InspectionState(Workspace& workspace, const ModelManager& modelManager, SegmentationController& segmentation,
                    QObject* parent);

    Workspace& workspace() const { return workspace_; }
    const ModelManager& modelManager() const { return modelManager_; }
    SegmentationController& segmentationController() const { return segmentationController_; }

    View view() const { return view_; }
    void setView(View view);

    const std::optional<Comparison>& comparison() const { return comparison_; }
    void setComparison(const std::optional<Comparison>& comparison);

    /// Whether the canvas shows a difference. That requires both views to have class maps.
    bool showsDifference() const;

    /// Whether the canvas shows the user's editable labels.
    bool isEditing() const { return view_ == View::labels && !showsDifference(); }
    void returnToEditing();

    /// Returns the pipeline stage that `view` displays with the current options, if any.
    std::optional<Stage> findStage(View view) const;

    /// While the inspector is open, the boxes are computed regardless of the view.
    void setInspectorOpen(bool open);

    /// The current image's scored boxes. Empty until they are computed.
    std::span<const BoxResult> boxes() const;

    /// A box's position and enabled state, including edits that the prediction does not reflect yet.
    Box getEditedBox(const BoxResult& box) const;
    bool isBoxEnabled(int id) const { return !segmentationController_.edits().disabledIds.contains(id); }

    /// The selected box, which defaults to the highest-ranked one. Null if there is none.
    const BoxResult* selectedBox() const;
    void selectBox(int id);

    /// Whether a view draws the selected box, which can then be dragged.
    bool showsSelectedBox(View view) const;

    void setBoxEnabled(int id, bool enabled);
    void moveBox(int id, const Box& box);
    void addBox(const Box& box);

    /// The pixel whose votes are shown.
    const std::optional<Point>& probePixel() const { return probePixel_; }
    void setProbePixel(Point pixel);

signals:
    /// The view or the comparison changed.
    void viewChanged();
    void selectionChanged();
    void probeChanged();

private:
    void requestVisibleStages();

    Workspace& workspace_;
    const ModelManager& modelManager_;
    SegmentationController& segmentationController_;
    View view_ = View::labels;
    std::optional<Comparison> comparison_;
    bool inspectorOpen_ = false;
    int selectedBoxId_ = 0;
    std::optional<Point> probePixel_;
};

/// Returns "1" for the highest-ranked proposal, and "+1" for the first box that the user added.
QString formatBoxName(int id);

}  // namespace dn::ui
