#include "ui/features/training/training_panel.h"

#include <QBoxLayout>
#include <QSplitter>
#include <QTabWidget>
#include <QTableView>

#include "ui/common/widgets/widget_utils.h"
#include "ui/features/training/run_charts.h"
#include "ui/features/training/run_controls.h"
#include "ui/features/training/run_pages.h"
#include "ui/shell/feature_context.h"

namespace dn::ui {
namespace {

QTableView* makeRunTable(RunListModel& runs) {
    QTableView* table = makeRowTable("runList", TrainingPanel::tr("Runs"), runs);
    setPlaceholder(*table, TrainingPanel::tr("No runs yet"));
    QObject::connect(table->selectionModel(), &QItemSelectionModel::selectionChanged, &runs,
                     [&runs](const QItemSelection& rows) {
                         if (!rows.isEmpty()) runs.setCurrentRun(runs.runs()[rows.first().top()].directory);
                     });
    QObject::connect(&runs, &RunListModel::updated, table, [&runs, table] {
        if (!table->selectionModel()->isRowSelected(runs.currentRow())) table->selectRow(runs.currentRow());
    });
    return table;
}

}  // namespace

TrainingPanel::TrainingPanel(TrainingController& training, const FeatureContext& context) {
    RunListModel& runs = training.runs();
    auto* tabs = new QTabWidget;
    tabs->setObjectName("runPages");
    tabs->setDocumentMode(true);
    tabs->setFocusPolicy(Qt::TabFocus);
    auto* charts = new RunCharts(runs, *tabs);
    tabs->setCornerWidget(charts);
    connect(charts, &RunCharts::failed, this, [&context](const QString& reason) { context.host.showError(reason); });
    tabs->addTab(makePreviewPage(runs), tr("Predictions"));
    tabs->addTab(makeConfusionPage(runs, context), tr("Confusion"));
    tabs->addTab(makeExamplesPage(runs), tr("Examples"));
    tabs->addTab(makeLogPage(runs), tr("Log"));

    auto* splitter = new QSplitter;
    splitter->addWidget(makeRunTable(runs));
    splitter->addWidget(tabs);
    splitter->setStretchFactor(1, 1);
    splitter->setSizes({190, 1000});

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 2, 6, 2);
    column->setSpacing(4);
    column->addWidget(new RunControls(training, context));
    column->addWidget(splitter, 1);
}

}  // namespace dn::ui
