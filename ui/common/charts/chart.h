#pragma once

#include <QWidget>
#include <filesystem>
#include <optional>
#include <vector>

#include "ui/common/charts/curve.h"

class QCustomPlot;

namespace dn::ui {

/// Plots curves against the training step. The wheel zooms, a drag pans, and a double click resets the step range; the
/// value axis rescales to the visible steps. Curves are downsampled to the screen resolution before they are passed to
/// QCustomPlot.
class Chart : public QWidget {
    Q_OBJECT

public:
    /// If `noisy` is true, the curves can be smoothed; otherwise they are drawn with a dot at each point.
    Chart(const QString& title, bool noisy, QWidget* parent = nullptr);

    const QString& title() const { return title_; }
    const std::vector<Curve>& curves() const { return curves_; }
    const std::vector<StepMarker>& markers() const { return markers_; }

    void setContents(std::vector<Curve> curves, std::vector<StepMarker> markers);
    void setSmoothing(double strength);
    void setLogScale(bool logarithmic);

    void setStepRange(double from, double to);
    void resetStepRange();
    std::pair<double, double> stepRange() const;

    /// Returns plain text with one line per curve, giving the point nearest to `step`.
    QString formatValuesAtStep(double step) const;

    /// Writes PNG, PDF or CSV, depending on the extension of `file`. Throws Error on failure.
    void exportToFile(const std::filesystem::path& file);

    /// Redraws immediately instead of on the next event loop iteration.
    void redraw();

protected:
    bool event(QEvent* event) override;
    /// The Left and Right keys pan, Up and Down zoom, and Home resets the step range.
    void keyPressEvent(QKeyEvent* event) override;

private:
    void scheduleRedraw();
    void applyPalette();
    void populatePlot(int columnCount);
    void addGraph(const Curve& curve, const Series& points, bool faded);
    void addMarkers();
    void showValueTooltip(const QPoint& position);

    QString title_;
    bool noisy_;
    QCustomPlot* plot_;
    std::vector<Curve> curves_;
    std::vector<StepMarker> markers_;
    std::vector<std::vector<double>> smoothedValues_;  ///< One vector per curve; computed lazily.
    double smoothing_ = 0;
    bool logarithmic_ = false;
    bool zoomed_ = false;
    bool needsRedraw_ = true;
};

}  // namespace dn::ui
