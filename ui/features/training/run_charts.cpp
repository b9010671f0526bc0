#include "ui/features/training/run_charts.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QMenu>
#include <QSlider>
#include <QTabWidget>
#include <QToolButton>

#include "core/platform/qt_path.h"
#include "ui/common/formatting.h"
#include "ui/common/widgets/output_confirmation.h"

namespace dn::ui {
namespace {

constexpr int defaultSmoothingPercent = 50;

std::vector<Curve> makeRunCurves(const std::vector<const Run*>& runs, Series RunHistory::* metric) {
    std::vector<Curve> curves;
    curves.reserve(runs.size());
    for (const Run* run : runs) curves.push_back({run->name(), run->color, {run->history, &(*run->history.*metric)}});
    return curves;
}

/// Returns the per-class IoU curves: solid lines for the current (first) run, dashed lines for the others.
std::vector<Curve> makeClassIouCurves(const std::vector<const Run*>& runs) {
    std::vector<Curve> curves;
    for (const Run* run : runs) {
        const ClassTable& classes = run->report.status.classes;
        for (std::size_t i = 0; i < std::min(classes.size(), run->history->classIou.size()); ++i) {
            const QString name = QString::fromStdString(classes[i].name);
            // Raise the brightness, because the background class is black and the other VOC colors are dark.
            QColor color = toQColor(classes[i].color);
            color.setHsv(color.hue(), color.saturation(), std::max(color.value(), 170));
            curves.push_back({runs.size() > 1 ? run->name() + ": " + name : name,
                              color,
                              {run->history, &run->history->classIou[i]},
                              run == runs.front() ? Qt::SolidLine : Qt::DashLine});
        }
    }
    return curves;
}

std::vector<StepMarker> makeStepMarkers(const Run& run) {
    std::vector<StepMarker> markers;
    const auto& stages = run.history->stages;
    for (std::size_t i = 1; i < stages.size(); ++i) {
        markers.push_back({static_cast<double>(stages[i].step), QString::fromStdString(stages[i].name)});
    }
    if (run.report.status.bestMeanIou) {
        markers.push_back({static_cast<double>(run.report.status.bestStep), RunCharts::tr("best"), false});
    }
    return markers;
}

}  // namespace

RunCharts::RunCharts(const RunListModel& runs, QTabWidget& tabs)
    : runs_(runs),
      lossChart_(makeChart("loss", tr("Loss"), true)),
      meanIouChart_(makeChart("meanIou", tr("Mean IoU"), false)),
      classIouChart_(makeChart("classIou", tr("IoU by class"), false)),
      learningRateChart_(makeChart("learningRate", tr("Learning rate"), false)),
      throughputChart_(makeChart("throughput", tr("Examples a second"), true)) {
    const auto addPage = [&](const QString& title, std::initializer_list<Chart*> charts) {
        auto* page = new QWidget;
        auto* row = new QHBoxLayout(page);
        row->setContentsMargins({});
        row->setSpacing(2);
        for (Chart* chart : charts) row->addWidget(chart, 1);
        tabs.addTab(page, title);
    };
    addPage(tr("Progress"), {lossChart_, meanIouChart_});
    addPage(tr("Classes"), {classIouChart_});
    addPage(tr("Rate"), {learningRateChart_, throughputChart_});
    buildControls();
    connect(&tabs, &QTabWidget::currentChanged, this,
            [this, chartPageCount = tabs.count()](int pageIndex) { setEnabled(pageIndex < chartPageCount); });
    connect(&runs, &RunListModel::updated, this, &RunCharts::updateCharts);
}

Chart* RunCharts::makeChart(const QString& id, const QString& title, bool noisy) {
    charts_.push_back(new Chart(title, noisy));
    charts_.back()->setObjectName("chart." + id);
    return charts_.back();
}

void RunCharts::buildControls() {
    auto* smoothingSlider = new QSlider(Qt::Horizontal);
    smoothingSlider->setObjectName("chartSmoothing");
    smoothingSlider->setRange(0, 100);
    smoothingSlider->setFixedWidth(90);
    smoothingSlider->setAccessibleName(tr("Smoothing"));
    smoothingSlider->setToolTip(tr("Smoothing of the loss and the throughput"));
    auto* logScaleCheckBox = new QCheckBox(tr("Log scale"));
    logScaleCheckBox->setObjectName("chartLogScale");
    logScaleCheckBox->setToolTip(tr("A logarithmic scale for the loss and the learning rate"));
    auto* fitButton = new QToolButton;
    fitButton->setText(tr("Fit"));
    fitButton->setToolTip(tr("Show all steps. The wheel zooms a chart, a drag moves it, and a double click fits it."));
    auto* exportButton = new QToolButton;
    exportButton->setText(tr("Export"));
    exportButton->setToolTip(tr("Save a chart as PNG, PDF or CSV"));
    exportButton->setPopupMode(QToolButton::InstantPopup);
    exportButton->setMenu(new QMenu(exportButton));

    for (Chart* chart : charts_) {
        connect(smoothingSlider, &QSlider::valueChanged, chart,
                [chart](int value) { chart->setSmoothing(value / 100.0); });
        connect(fitButton, &QToolButton::clicked, chart, &Chart::resetStepRange);
        exportButton->menu()->addAction(chart->title() + u'…', this, [this, chart] { exportChart(*chart); });
    }
    for (const Chart* chart : {lossChart_, learningRateChart_})
        connect(logScaleCheckBox, &QCheckBox::toggled, chart, &Chart::setLogScale);
    smoothingSlider->setValue(defaultSmoothingPercent);

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->setSpacing(4);
    for (QWidget* control : std::initializer_list<QWidget*>{new QLabel(tr("Smooth")), smoothingSlider, logScaleCheckBox,
                                                            fitButton, exportButton})
        row->addWidget(control);
}

void RunCharts::updateCharts() {
    const std::vector<const Run*> chartedRuns = runs_.chartedRuns();
    decltype(plottedRuns_) runStates;
    for (const Run* run : chartedRuns) runStates.emplace_back(run->history, run->report.status.bestStep);
    if (std::exchange(plottedRuns_, runStates) == runStates) return;

    const auto markers = chartedRuns.empty() ? std::vector<StepMarker>() : makeStepMarkers(*chartedRuns.front());
    lossChart_->setContents(makeRunCurves(chartedRuns, &RunHistory::loss), markers);
    meanIouChart_->setContents(makeRunCurves(chartedRuns, &RunHistory::meanIou), markers);
    classIouChart_->setContents(makeClassIouCurves(chartedRuns), markers);
    learningRateChart_->setContents(makeRunCurves(chartedRuns, &RunHistory::learningRate), markers);
    throughputChart_->setContents(makeRunCurves(chartedRuns, &RunHistory::throughput), markers);
}

void RunCharts::exportChart(Chart& chart) {
    auto* dialog = new QFileDialog(this, tr("Export the Chart"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    OutputConfirmation::prepareSaveDialog(*dialog);
    dialog->setNameFilters({tr("Picture (*.png)"), tr("Document (*.pdf)"), tr("Table (*.csv)")});
    dialog->setDefaultSuffix("png");
    dialog->selectFile(chart.title());
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section("*.", 1).first(3)); });
    connect(dialog, &QFileDialog::fileSelected, &chart, [this, &chart](const QString& file) {
        OutputConfirmation::confirmWrite(this, toPath(file), {}, [this, &chart, file](bool) {
            try {
                chart.exportToFile(toPath(file));
            } catch (const Error& error) {
                emit failed(QString::fromUtf8(error.what()));
            }
        });
    });
    dialog->open();
}

}  // namespace dn::ui
