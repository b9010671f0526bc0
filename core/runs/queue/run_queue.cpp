#include "core/runs/queue/run_queue.h"

#include <QProcess>
#include <charconv>
#include <format>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/directory_lock.h"
#include "core/platform/files.h"
#include "core/platform/message_file.h"
#include "core/platform/qt_path.h"
#include "core/runs/queue/queue_files.h"
#include "core/runs/run_files.h"
#include "core/runs/run_ownership.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Maximum time that a supervisor may take to start.
constexpr std::chrono::seconds supervisorStartTimeout{30};
constexpr std::string_view runPrefix = "run-";

bool pathExists(const fs::path& file) {
    std::error_code error;
    return fs::exists(file, error);
}

std::optional<fs::file_time_type> getModificationTime(const fs::path& file) {
    std::error_code error;
    const auto time = fs::last_write_time(file, error);
    return error ? std::nullopt : std::optional(time);
}

bool removeFile(const fs::path& file) {
    std::error_code error;
    const bool removed = fs::remove(file, error);
    if (error) throw Error(file, error.message());
    return removed;
}

int parseRunNumber(const RunDirectory& run) {
    const std::string name = run.root.filename().string();
    int number = 0;
    if (name.starts_with(runPrefix)) std::from_chars(name.data() + runPrefix.size(), name.data() + name.size(), number);
    return number;
}

bool hasSupervisor(const RunDirectory& run) {
    const fs::path directory = getSupervisorDirectory(run.root.parent_path());
    return pathExists(directory) && !DirectoryLock(directory).isHeld();
}

RunPhase getLiveRunPhase(RunState state) {
    if (state == RunState::training) return RunPhase::training;
    return state == RunState::paused ? RunPhase::paused : RunPhase::preparing;
}

/// Returns the text as a literal if the run has no record of it, as in runs of earlier versions.
Message readFailureMessage(const RunDirectory& run) {
    std::string englishText = readText(getFailureMessageFile(run));
    const std::vector<Message> messages = readMessages(getRunMessageFile(run));
    if (!messages.empty() && messages.back().englishText() == englishText) return messages.back();
    return englishText;
}

/// Checks the files in lifecycle order (queued, started, locked), so that a concurrent state transition is not missed.
RunReport readRunReport(const RunDirectory& run) {
    const auto queuedAt = getModificationTime(getQueuedMarkerFile(run));
    const bool isQueued =
        queuedAt && (fs::file_time_type::clock::now() - *queuedAt < supervisorStartTimeout || hasSupervisor(run));
    const bool isSupervised = pathExists(getStartedMarkerFile(run)) && hasSupervisor(run);
    const bool isLocked = isRunLocked(run);
    const bool hasStatus = pathExists(run.statusFile());

    RunReport report{.status = hasStatus ? readRunStatus(run) : RunStatus{.state = RunState::stopped}};
    const RunState state = report.status.state;
    if (isLocked) {
        report.phase = getLiveRunPhase(state);
    } else if (isQueued || isSupervised) {
        report.phase = isSupervised ? RunPhase::preparing : RunPhase::waiting;
        report.status.message = {};
    } else if (pathExists(getFailureMessageFile(run)) &&
               getModificationTime(getFailureMessageFile(run)) >= getModificationTime(run.statusFile())) {
        report.phase = RunPhase::failed;
        report.status.message = readFailureMessage(run);
    } else if (state == RunState::stopped || state == RunState::finished) {
        report.phase = state == RunState::stopped ? RunPhase::stopped : RunPhase::finished;
    } else {
        report.phase = RunPhase::failed;
        if (state != RunState::failed) {
            report.status.message = i18n::tr(
                "No trainer on this computer has the run: it was killed, the computer was restarted, or the folder is "
                "a copy.");
        }
    }
    report.isPauseRequested = isActivePhase(report.phase) && pathExists(run.pauseRequestFile());
    report.isStopRequested = isActivePhase(report.phase) && pathExists(run.stopRequestFile());
    report.bestModelTime = getModificationTime(run.bestModelFile());
    return report;
}

}  // namespace

std::vector<RunDirectory> listRuns(const fs::path& runsDirectory) {
    std::vector<RunDirectory> runs;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(runsDirectory, error)) {
        const RunDirectory run{entry.path()};
        if (isRunDirectory(run)) runs.push_back(run);
    }
    std::ranges::sort(runs, std::greater{},
                      [](const RunDirectory& run) { return std::pair(parseRunNumber(run), run.root); });
    return runs;
}

RunDirectory getNextRunDirectory(const fs::path& runsDirectory) {
    int maxNumber = 0;
    std::error_code error;
    for (const auto& entry : fs::directory_iterator(runsDirectory, error))
        maxNumber = std::max(maxNumber, parseRunNumber({entry.path()}));
    return {runsDirectory / std::format("{}{}", runPrefix, std::int64_t{maxNumber} + 1)};
}

void queueNewRun(const TrainOptions& options) {
    const RunDirectory run{options.runDirectory};
    if (pathExists(run.root)) throw Error(run.root, i18n::tr("a run with this name already exists"));
    writeRunRequest(run, RunRequest::fromArguments(makeTrainArguments(options)).value());
    requeueRun(run);
}

void requeueRun(const RunDirectory& run) {
    requireRunDirectory(run);
    if (hasRunRequest(run)) writeRunRequest(run, readRunRequest(run));  // Makes an older request's paths relative.
    for (const fs::path& staleFile : {run.stopRequestFile(), run.pauseRequestFile(), getStartedMarkerFile(run)})
        removeFile(staleFile);
    writeAtomically(getQueuedMarkerFile(run), "");
}

void startSupervisor(const fs::path& program, const fs::path& runsDirectory) {
    std::error_code error;
    fs::create_directory(getSupervisorDirectory(runsDirectory), error);
    if (error) throw Error(runsDirectory, error.message());
    QProcess supervisor;
    supervisor.setProgram(toQString(program));
    supervisor.setArguments({"queue", toQString(fs::absolute(runsDirectory))});
    supervisor.setStandardInputFile(QProcess::nullDevice());
    supervisor.setStandardOutputFile(QProcess::nullDevice());
    supervisor.setStandardErrorFile(toQString(getSupervisorDirectory(runsDirectory) / "log.txt"), QIODevice::Append);
    if (!supervisor.startDetached())
        throw Error(program, i18n::tr("could not be started: {}", supervisor.errorString().toStdString()));
}

void requestPause(const RunDirectory& run, bool paused) {
    if (paused) return writeAtomically(run.pauseRequestFile(), "");
    removeFile(run.pauseRequestFile());
}

void requestStop(const RunDirectory& run) {
    if (!removeFile(getQueuedMarkerFile(run))) writeAtomically(run.stopRequestFile(), "");
}

bool deleteRun(const RunDirectory& run) {
    if (isActivePhase(getRunReport(run).phase)) throw Error(run.root, i18n::tr("stop the run before deleting it"));
    requireRunDirectory(run);
    for (const fs::path& file : {getQueuedMarkerFile(run), getStartedMarkerFile(run), getRunLogFile(run),
                                 getRunMessageFile(run), getFailureMessageFile(run)})
        removeFile(file);
    removeTrainerFiles(run);
    removeFile(run.requestFile());
    std::error_code ignoredError;
    return fs::remove(run.root, ignoredError);
}

RunReport getRunReport(const RunDirectory& run) {
    try {
        return readRunReport(run);
    } catch (const std::exception& error) {
        return {RunPhase::failed, {.message = getErrorMessage(error)}};
    }
}

}  // namespace dn
