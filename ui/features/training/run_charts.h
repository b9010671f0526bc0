#pragma once

#include <QWidget>
#include <vector>

#include "ui/common/charts/chart.h"
#include "ui/features/training/run_list_model.h"

class QTabWidget;

namespace dn::ui {

/// Charts of the current and checked runs. It adds the chart pages to `tabs`; the widget itself is the row of controls
/// that the charts share.
class RunCharts : public QWidget {
    Q_OBJECT

public:
    RunCharts(const RunListModel& runs, QTabWidget& tabs);

signals:
    void failed(const QString& reason);

private:
    Chart* makeChart(const QString& id, const QString& title, bool noisy);
    void buildControls();
    void updateCharts();
    void exportChart(Chart& chart);

    const RunListModel& runs_;
    std::vector<Chart*> charts_;
    Chart* lossChart_;
    Chart* meanIouChart_;
    Chart* classIouChart_;
    Chart* learningRateChart_;
    Chart* throughputChart_;
    /// History and best step of each run.
    std::vector<std::pair<std::shared_ptr<const RunHistory>, std::int64_t>> plottedRuns_;
};

}  // namespace dn::ui
