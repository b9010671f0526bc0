#pragma once

#include <QWidget>

#include "ui/features/inspector/stages/inspection_state.h"

class QComboBox;
class QPushButton;

namespace dn::ui {

class ImageStrip;

/// Visualizes the forward pass of the selected box: its crop, the activations from coarse to fine, one class's heat
/// map, and its mask. It computes nothing while hidden.
class BoxPanel : public QWidget {
    Q_OBJECT

public:
    explicit BoxPanel(InspectionState& inspection);

signals:
    void saveRequested(const QImage& contactSheet);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void traceSelectedBox();
    void updateTiles();
    void acceptMask();

    InspectionState& inspection_;
    ImageStrip* imageStrip_;
    QComboBox* heatMapClassCombo_;
    QPushButton* acceptButton_;
    QPushButton* saveButton_;
    std::shared_ptr<const BoxScores> requestedScores_;  ///< Identifies the box whose trace was last requested.
    BoxResult box_;                                     ///< The displayed box; `scores` is null if there is none.
    ClassTable classes_;
    BoxTrace trace_;
    JobRunner traceJobs_;
};

}  // namespace dn::ui
