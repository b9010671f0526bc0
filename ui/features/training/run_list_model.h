#pragma once

#include <QAbstractTableModel>
#include <QColor>
#include <QTimer>
#include <map>
#include <memory>
#include <set>

#include "core/runs/queue/run_queue.h"
#include "ui/common/job_runner.h"
#include "ui/features/training/run_history.h"

namespace dn::ui {

/// Snapshot of a run at the last poll.
struct Run {
    RunDirectory directory;
    RunReport report;
    std::shared_ptr<const RunHistory> history;  ///< Never null; empty unless the run is charted.
    QColor color;

    QString name() const;
    QString phaseText() const;
};

/// Table model of the runs in a directory, plus any external runs that were opened, polled off the GUI thread. One run
/// is current, and the checked runs are charted with it. The model never writes to the run directories.
class RunListModel : public QAbstractTableModel {
    Q_OBJECT

public:
    explicit RunListModel(QObject* parent = nullptr);

    /// Clears the list and starts polling `directory`. An empty path lists no runs.
    void watchDirectory(const std::filesystem::path& directory);
    const std::filesystem::path& directory() const { return directory_; }

    /// Makes `run` current, and adds it to the list if it is outside the watched directory.
    void setCurrentRun(const RunDirectory& run);

    /// Polls immediately instead of waiting for the timer.
    void refresh();

    const std::vector<Run>& runs() const { return runs_; }
    const Run* currentRun() const;
    int currentRow() const;

    /// Returns the current run, followed by the checked runs.
    std::vector<const Run*> chartedRuns() const;

    int rowCount(const QModelIndex& parent = {}) const override;
    int columnCount(const QModelIndex& parent = {}) const override;
    QVariant data(const QModelIndex& index, int role) const override;
    bool setData(const QModelIndex& index, const QVariant& value, int role) override;
    Qt::ItemFlags flags(const QModelIndex& index) const override;

signals:
    /// Emitted after each poll.
    void updated();
    /// Emitted when a run that was active at the previous poll is no longer active.
    void runEnded(const dn::ui::Run& run);

private:
    class HistoryReader;
    using HistoryReaderMap = std::map<std::filesystem::path, HistoryReader>;

    void setRuns(std::vector<Run> runs);

    std::filesystem::path directory_;
    std::vector<RunDirectory> externalRuns_;
    std::filesystem::path currentRunPath_;
    std::set<std::filesystem::path> checkedRunPaths_;
    std::vector<Run> runs_;
    std::shared_ptr<HistoryReaderMap> historyReaders_;  ///< Accessed only by the worker thread.
    QTimer pollTimer_;
    JobRunner jobRunner_;
};

}  // namespace dn::ui
