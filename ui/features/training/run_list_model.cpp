#include "ui/features/training/run_list_model.h"

#include "core/platform/qt_path.h"
#include "core/runs/run_files.h"
#include "core/runs/run_score.h"
#include "ui/common/formatting.h"

namespace dn::ui {
namespace {

constexpr std::chrono::milliseconds activePollInterval{300};
constexpr std::chrono::milliseconds idlePollInterval{2000};

/// The Okabe-Ito palette, which is distinguishable with color vision deficiency.
constexpr std::array<QRgb, 7> runColors{0x56b4e9, 0xe69f00, 0x009e73, 0xcc79a7, 0xf0e442, 0xd55e00, 0x0072b2};

/// Makes the charted mean that of the run's score. Runs of earlier versions have a score that includes the background.
void excludeBackground(MetricRow& row, const RunStatus& status) {
    if (!row.meanIou || (status.bestMeanIou && !status.score)) return;
    RunScore score;
    for (const auto& iou : row.classIou) score.classes.push_back({.iou = iou});
    row.meanIou = computeForegroundIou(score, status.classes).value_or(*row.meanIou);
}

}  // namespace

QString Run::name() const { return toQString(directory.root.filename()); }

QString Run::phaseText() const {
    if (report.isStopRequested) return RunListModel::tr("Stopping");
    if (report.phase == RunPhase::finished && hasLearnedNothing(report.status))
        return RunListModel::tr("Learned nothing");
    const std::array texts{RunListModel::tr("Waiting"), RunListModel::tr("Preparing"), RunListModel::tr("Training"),
                           RunListModel::tr("Paused"),  RunListModel::tr("Stopped"),   RunListModel::tr("Finished"),
                           RunListModel::tr("Failed")};
    return texts[static_cast<std::size_t>(report.phase)];
}

/// Reads a run's metrics incrementally and returns immutable snapshots of its history.
class RunListModel::HistoryReader {
public:
    explicit HistoryReader(const RunDirectory& run) : reader_(run) {}

    std::shared_ptr<const RunHistory> read(const RunStatus& status) {
        MetricsReader::Update update = reader_.readNewRows();
        if (!update.wasTruncated && update.rows.empty()) return history_;
        auto history = update.wasTruncated ? std::make_shared<RunHistory>() : std::make_shared<RunHistory>(*history_);
        for (MetricRow& row : update.rows) {
            excludeBackground(row, status);
            history->addRow(std::move(row));
        }
        return history_ = std::move(history);
    }

private:
    MetricsReader reader_;
    std::shared_ptr<const RunHistory> history_ = std::make_shared<RunHistory>();
};

RunListModel::RunListModel(QObject* parent)
    : QAbstractTableModel(parent), historyReaders_(std::make_shared<HistoryReaderMap>()) {
    pollTimer_.setSingleShot(true);
    connect(&pollTimer_, &QTimer::timeout, this, &RunListModel::refresh);
}

void RunListModel::watchDirectory(const std::filesystem::path& directory) {
    if (directory == directory_) return;
    directory_ = directory;
    externalRuns_.clear();
    currentRunPath_.clear();
    checkedRunPaths_.clear();
    setRuns({});
    refresh();
}

void RunListModel::setCurrentRun(const RunDirectory& run) {
    if (run.root == currentRunPath_) return;
    currentRunPath_ = run.root;
    const bool alreadyListed = std::ranges::contains(externalRuns_, run.root, &RunDirectory::root);
    if (!alreadyListed && run.root.parent_path() != directory_) externalRuns_.push_back(run);
    refresh();
    emit updated();
}

void RunListModel::refresh() {
    pollTimer_.stop();
    jobRunner_.cancelJobs();
    if (directory_.empty()) return;
    const auto pollRuns = [this, directory = directory_, externalRuns = externalRuns_, currentRunPath = currentRunPath_,
                           chartedPaths = checkedRunPaths_,
                           historyReaders = historyReaders_](const Task&) mutable -> JobRunner::Callback {
        static const auto emptyHistory = std::make_shared<const RunHistory>();
        std::vector<RunDirectory> runDirectories = listRuns(directory);
        std::erase_if(externalRuns, [](const RunDirectory& run) { return !exists(run.root); });
        runDirectories.append_range(externalRuns);
        chartedPaths.insert(currentRunPath.empty() && !runDirectories.empty() ? runDirectories.front().root
                                                                              : currentRunPath);
        std::erase_if(*historyReaders, [&](const auto& entry) { return !chartedPaths.contains(entry.first); });

        std::vector<Run> runs;
        for (const RunDirectory& run : runDirectories) {
            const QRgb color = runColors[(runDirectories.size() - 1 - runs.size()) % runColors.size()];
            runs.push_back({run, getRunReport(run), emptyHistory, color});
            if (chartedPaths.contains(run.root))
                runs.back().history =
                    historyReaders->try_emplace(run.root, run).first->second.read(runs.back().report.status);
        }
        return [this, runs] { setRuns(runs); };
    };
    jobRunner_.enqueueJob(pollRuns, [this](const QString&) { pollTimer_.start(idlePollInterval); });
}

void RunListModel::setRuns(std::vector<Run> runs) {
    const auto getRunPath = [](const Run& run) { return run.directory.root; };
    std::vector<Run> endedRuns;
    for (const Run& oldRun : runs_) {
        const auto newRun = std::ranges::find(runs, oldRun.directory.root, getRunPath);
        if (newRun != runs.end() && isActivePhase(oldRun.report.phase) && !isActivePhase(newRun->report.phase))
            endedRuns.push_back(*newRun);
    }

    const bool sameRows = std::ranges::equal(runs, runs_, {}, getRunPath, getRunPath);
    if (!sameRows) beginResetModel();
    runs_ = std::move(runs);
    const bool currentRunMissing = currentRow() < 0 && !currentRunPath_.empty();
    if (currentRow() < 0) currentRunPath_ = runs_.empty() ? std::filesystem::path() : runs_.front().directory.root;
    if (!sameRows) endResetModel();
    if (sameRows && !runs_.empty()) emit dataChanged(index(0, 0), index(rowCount() - 1, columnCount() - 1));

    const bool anyRunActive =
        std::ranges::any_of(runs_, [](const Run& run) { return isActivePhase(run.report.phase); });
    pollTimer_.start(anyRunActive || currentRunMissing ? activePollInterval : idlePollInterval);
    emit updated();
    for (const Run& run : endedRuns) emit runEnded(run);
}

int RunListModel::currentRow() const {
    const auto found =
        std::ranges::find_if(runs_, [this](const Run& run) { return run.directory.root == currentRunPath_; });
    return found == runs_.end() ? -1 : static_cast<int>(found - runs_.begin());
}

const Run* RunListModel::currentRun() const { return currentRow() < 0 ? nullptr : &runs_[currentRow()]; }

std::vector<const Run*> RunListModel::chartedRuns() const {
    std::vector<const Run*> result;
    if (currentRun() != nullptr) result.push_back(currentRun());
    for (const Run& run : runs_) {
        if (run.directory.root != currentRunPath_ && checkedRunPaths_.contains(run.directory.root))
            result.push_back(&run);
    }
    return result;
}

int RunListModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(runs_.size());
}

int RunListModel::columnCount(const QModelIndex& parent) const { return parent.isValid() ? 0 : 2; }

QVariant RunListModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const Run& run = runs_[index.row()];
    if (role == Qt::ToolTipRole) {
        return escapeToolTip(toQString(run.directory.root) + '\n' + tr("Tick it to chart it beside the selected run."));
    }
    if (index.column() == 0 && role == Qt::DisplayRole) return run.name();
    if (index.column() == 0 && role == Qt::ForegroundRole) return run.color;
    if (index.column() == 0 && role == Qt::CheckStateRole) {
        return checkedRunPaths_.contains(run.directory.root) ? Qt::Checked : Qt::Unchecked;
    }
    if (role != Qt::DisplayRole) return {};
    const RunStatus& status = run.report.status;
    const auto score = status.score ? computeForegroundIou(*status.score, status.classes) : status.bestMeanIou;
    return run.report.phase == RunPhase::finished && score && !hasLearnedNothing(status)
               ? tr("IoU %L1").arg(*score, 0, 'f', 3)
               : run.phaseText();
}

bool RunListModel::setData(const QModelIndex& index, const QVariant& value, int role) {
    if (!index.isValid() || role != Qt::CheckStateRole) return false;
    const std::filesystem::path& root = runs_[index.row()].directory.root;
    checkedRunPaths_.erase(root);
    if (value.toInt() == Qt::Checked) checkedRunPaths_.insert(root);
    emit dataChanged(index, index);
    refresh();
    return true;
}

Qt::ItemFlags RunListModel::flags(const QModelIndex& index) const {
    return QAbstractTableModel::flags(index) | (index.column() == 0 ? Qt::ItemIsUserCheckable : Qt::NoItemFlags);
}

}  // namespace dn::ui
