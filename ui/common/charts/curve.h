#pragma once

#include <QColor>
#include <QString>
#include <memory>
#include <string>
#include <vector>

#include "ui/common/charts/series.h"

namespace dn::ui {

struct Curve {
    QString name;
    QColor color;
    std::shared_ptr<const Series> series;
    Qt::PenStyle style = Qt::SolidLine;
};

/// A captioned vertical line at a training step, such as the start of a stage.
struct StepMarker {
    double step = 0;
    QString caption;
    bool atTop = true;
};

/// Returns all points, unsmoothed, as CSV with the columns curve, step and value.
std::string formatCurvesAsCsv(const std::vector<Curve>& curves);

}  // namespace dn::ui
