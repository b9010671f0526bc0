#include "ui/common/charts/chart.h"

#include <qcustomplot.h>

#include <QTemporaryDir>
#include <QToolTip>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "ui/common/formatting.h"
#include "ui/common/widgets/arrow_keys.h"

namespace dn::ui {
namespace {

constexpr QSize exportSize{900, 540};
constexpr int maxLegendEntries = 8;
constexpr int maxTooltipLines = 25;

/// Above these point counts, dots overlap and wide antialiased lines are slow to draw.
constexpr std::size_t maxScatterPoints = 60;
constexpr std::size_t maxAntialiasedPoints = 300;

}  // namespace

Chart::Chart(const QString& title, bool noisy, QWidget* parent)
    : QWidget(parent), title_(title), noisy_(noisy), plot_(new QCustomPlot(this)) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(plot_);
    setMinimumSize(160, 110);
    setAccessibleName(title);
    setFocusPolicy(Qt::TabFocus);
    plot_->setFocusPolicy(Qt::NoFocus);

    plot_->xAxis->setLabel(tr("Step"));
    plot_->xAxis->setLabelPadding(0);
    plot_->xAxis->setNumberFormat("f");
    plot_->xAxis->setNumberPrecision(0);
    const auto integerTicker = QSharedPointer<QCPAxisTickerFixed>::create();
    integerTicker->setScaleStrategy(QCPAxisTickerFixed::ssMultiples);
    plot_->xAxis->setTicker(integerTicker);
    plot_->yAxis->setLabel(title);
    plot_->setInteractions(QCP::iRangeDrag | QCP::iRangeZoom);
    plot_->setPlottingHint(QCP::phFastPolylines);
    plot_->axisRect()->setRangeDrag(Qt::Horizontal);
    plot_->axisRect()->setRangeZoom(Qt::Horizontal);
    plot_->axisRect()->insetLayout()->setInsetAlignment(0, Qt::AlignRight | (noisy ? Qt::AlignTop : Qt::AlignBottom));
    plot_->legend->setRowSpacing(-3);
    applyPalette();

    connect(plot_->xAxis, qOverload<const QCPRange&>(&QCPAxis::rangeChanged), this, [this] {
        zoomed_ = true;
        scheduleRedraw();
    });
    connect(plot_, &QCustomPlot::mouseDoubleClick, this, &Chart::resetStepRange);
    connect(plot_, &QCustomPlot::mouseMove, this,
            [this](const QMouseEvent* mouseEvent) { showValueTooltip(mouseEvent->pos()); });
}

void Chart::setContents(std::vector<Curve> curves, std::vector<StepMarker> markers) {
    std::erase_if(curves, [](const Curve& curve) { return curve.series->empty(); });
    curves_ = std::move(curves);
    markers_ = std::move(markers);
    smoothedValues_.clear();
    scheduleRedraw();
}

void Chart::setSmoothing(double strength) {
    smoothing_ = noisy_ ? strength : 0;
    smoothedValues_.clear();
    scheduleRedraw();
}

void Chart::setLogScale(bool logarithmic) {
    logarithmic_ = logarithmic;
    plot_->yAxis->setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    scheduleRedraw();
}

void Chart::setStepRange(double from, double to) { plot_->xAxis->setRange(from, to); }

void Chart::resetStepRange() {
    zoomed_ = false;
    scheduleRedraw();
}

std::pair<double, double> Chart::stepRange() const {
    return {plot_->xAxis->range().lower, plot_->xAxis->range().upper};
}

QString Chart::formatValuesAtStep(double step) const {
    QStringList lines;
    for (const Curve& curve : curves_) {
        const std::size_t index = curve.series->findNearestIndex(step);
        lines << tr("%1: %2 at step %3")
                     .arg(curve.name, QString::number(curve.series->values[index], 'g', 4),
                          QString::number(curve.series->steps[index], 'f', 0));
    }
    if (lines.size() > maxTooltipLines) lines = lines.first(maxTooltipLines) << "…";
    return lines.join('\n');
}

void Chart::showValueTooltip(const QPoint& position) {
    if (curves_.empty() || !plot_->axisRect()->rect().contains(position)) return QToolTip::hideText();
    QToolTip::showText(plot_->mapToGlobal(position),
                       escapeToolTip(formatValuesAtStep(plot_->xAxis->pixelToCoord(position.x()))), plot_);
}

void Chart::exportToFile(const std::filesystem::path& file) {
    const std::string extension = getLowercaseExtension(file);
    if (extension == ".csv") return writeAtomically(file, formatCurvesAsCsv(curves_));
    if (extension != ".png" && extension != ".pdf")
        throw Error(file, i18n::tr("the extension must be .png, .pdf or .csv"));

    // QCustomPlot writes only to a named file, and not atomically.
    const QTemporaryDir temporaryDirectory;
    const QString temporaryFile = temporaryDirectory.filePath("chart");
    populatePlot(2 * exportSize.width());
    const bool saved = extension == ".png" ? plot_->savePng(temporaryFile, exportSize.width(), exportSize.height(), 2)
                                           : plot_->savePdf(temporaryFile, exportSize.width(), exportSize.height());
    scheduleRedraw();
    if (!saved) throw Error(file, i18n::tr("the chart could not be drawn to a temporary file"));
    writeAtomically(file, readBytes(toPath(temporaryFile)));
}

void Chart::redraw() {
    needsRedraw_ = false;
    populatePlot(qCeil(width() * devicePixelRatioF()));
    plot_->replot(QCustomPlot::rpImmediateRefresh);
}

void Chart::scheduleRedraw() {
    needsRedraw_ = true;
    QTimer::singleShot(0, this, [this] {
        if (needsRedraw_ && isVisible()) redraw();
    });
}

bool Chart::event(QEvent* event) {
    if (event->type() == QEvent::PaletteChange) applyPalette();
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::Show || event->type() == QEvent::Resize) {
        scheduleRedraw();
    }
    return QWidget::event(event);
}

void Chart::keyPressEvent(QKeyEvent* event) {
    const QPoint direction = getArrowDirection(*event);
    event->setAccepted(!direction.isNull() || event->key() == Qt::Key_Home);
    if (event->key() == Qt::Key_Home) resetStepRange();
    if (direction.x() != 0) plot_->xAxis->moveRange(direction.x() * plot_->xAxis->range().size() / 8);
    if (direction.y() != 0) plot_->xAxis->scaleRange(std::pow(1.5, direction.y()));
}

void Chart::applyPalette() {
    const QColor textColor = palette().color(QPalette::Text);
    const auto applyAlpha = [](QColor color, int alpha) {
        color.setAlpha(alpha);
        return color;
    };
    plot_->setBackground(palette().base());
    for (QCPAxis* axis : {plot_->xAxis, plot_->yAxis}) {
        axis->setBasePen(applyAlpha(textColor, 140));
        axis->setTickPen(applyAlpha(textColor, 140));
        axis->setSubTicks(false);
        axis->setTickLabelColor(textColor);
        axis->setLabelColor(textColor);
        axis->grid()->setPen(applyAlpha(textColor, 28));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    plot_->legend->setBrush(applyAlpha(palette().color(QPalette::Base), 200));
    plot_->legend->setBorderPen(Qt::NoPen);
    plot_->legend->setTextColor(textColor);
}

void Chart::populatePlot(int columnCount) {
    if (!zoomed_) {
        double lastStep = 1;
        for (const Curve& curve : curves_) lastStep = std::max(lastStep, curve.series->steps.back());
        const QSignalBlocker signalBlocker(plot_->xAxis);
        plot_->xAxis->setRange(0, lastStep * 1.02);
    }
    if (smoothing_ > 0 && smoothedValues_.empty()) {
        for (const Curve& curve : curves_)
            smoothedValues_.push_back(computeMovingAverage(curve.series->values, smoothing_));
    }

    plot_->clearGraphs();
    const auto [from, to] = stepRange();
    for (std::size_t i = 0; i < curves_.size(); ++i) {
        const Series& series = *curves_[i].series;
        addGraph(curves_[i], downsampleMinMax(series.steps, series.values, from, to, columnCount), smoothing_ > 0);
        if (smoothing_ > 0)
            addGraph(curves_[i], downsampleMinMax(series.steps, smoothedValues_[i], from, to, columnCount), false);
    }
    plot_->legend->setVisible(curves_.size() > 1 && curves_.size() <= maxLegendEntries);

    plot_->yAxis->setRange(logarithmic_ ? 0.1 : 0, 1);
    plot_->yAxis->rescale();
    plot_->yAxis->scaleRange(1.15);
    // A range of less than about one decade may contain no power of ten, so it uses linear ticks.
    const bool useLogTicks = logarithmic_ && plot_->yAxis->range().upper > 20 * plot_->yAxis->range().lower;
    plot_->yAxis->setTicker(QSharedPointer<QCPAxisTicker>(useLogTicks ? new QCPAxisTickerLog : new QCPAxisTicker));
    addMarkers();
}

void Chart::addGraph(const Curve& curve, const Series& points, bool faded) {
    QVector<QCPGraphData> data;
    for (std::size_t i = 0; i < points.steps.size(); ++i) {
        if (!logarithmic_ || points.values[i] > 0) data.append({points.steps[i], points.values[i]});
    }
    QCPGraph* graph = plot_->addGraph();
    graph->data()->set(data, true);
    graph->setAdaptiveSampling(false);
    graph->setName(curve.name);

    const bool antialiased = points.steps.size() <= maxAntialiasedPoints;
    QColor color = curve.color;
    if (faded) {
        // Blend with the background instead of using alpha: a dense line overdraws itself until it looks opaque.
        const QColor backgroundColor = palette().color(QPalette::Base);
        color = {(color.red() + 3 * backgroundColor.red()) / 4, (color.green() + 3 * backgroundColor.green()) / 4,
                 (color.blue() + 3 * backgroundColor.blue()) / 4};
        graph->removeFromLegend();
        graph->setLayer("grid");
    }
    graph->setPen(QPen(color, antialiased && !faded ? 1.6 : 0, curve.style));
    graph->setAntialiased(antialiased);
    if (points.steps.size() <= (noisy_ ? 1 : maxScatterPoints)) graph->setScatterStyle({QCPScatterStyle::ssDisc, 5});
}

void Chart::addMarkers() {
    plot_->clearItems();
    const QColor textColor = palette().color(QPalette::PlaceholderText);
    const auto [from, to] = stepRange();
    for (const StepMarker& marker : markers_) {
        auto* line = new QCPItemStraightLine(plot_);
        line->point1->setCoords(marker.step, 1);
        line->point2->setCoords(marker.step, 2);
        line->setPen(QPen(textColor, 0, marker.atTop ? Qt::DashLine : Qt::DotLine));

        auto* caption = new QCPItemText(plot_);
        caption->position->setTypeY(QCPItemPosition::ptAxisRectRatio);
        caption->position->setCoords(marker.step, marker.atTop ? 0 : 1);
        const bool nearRightEdge = marker.step > from + 0.85 * (to - from);
        caption->setPositionAlignment((nearRightEdge ? Qt::AlignRight : Qt::AlignLeft) |
                                      (marker.atTop ? Qt::AlignTop : Qt::AlignBottom));
        caption->setPadding({3, 1, 3, 1});
        caption->setText(marker.caption);
        caption->setColor(textColor);
    }
}

}  // namespace dn::ui
