#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/canvas/canvas.h"
#include "ui/features/inspector/stages/inspection_state.h"

class QLabel;
class QProgressBar;
class QToolButton;

namespace dn::ui {

/// A status bar widget: the class and probability under the pointer, and the inference progress with a Cancel button.
class InferenceStatus : public QWidget {
    Q_OBJECT

public:
    explicit InferenceStatus(const InspectionState& inspection);

    /// Tracks the pointer on `canvas`, which is the main canvas or the comparison canvas.
    void trackPointer(const Canvas& canvas, bool isComparisonCanvas);

private:
    QString formatPixelPrediction(Point pixel, View view) const;
    void updatePixelLabel();
    void updateControls();

    const InspectionState& inspection_;
    QLabel* pixelLabel_;
    QProgressBar* progressBar_;
    QToolButton* cancelButton_;
    QToolButton* resumeButton_;
    QTimer progressDelayTimer_;  ///< Delays the progress bar, so that it does not flicker for short jobs.
    std::optional<Point> hoveredPixel_;
    bool isOverComparisonCanvas_ = false;
};

}  // namespace dn::ui
