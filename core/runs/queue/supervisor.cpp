#include "core/runs/queue/supervisor.h"

#include <QFile>
#include <QFileInfo>
#include <QProcess>
#include <map>
#include <ranges>
#include <thread>

#include "core/domain/tr.h"
#include "core/platform/child_process.h"
#include "core/platform/directory_lock.h"
#include "core/platform/files.h"
#include "core/platform/message_file.h"
#include "core/platform/qt_path.h"
#include "core/runs/queue/queue_files.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/stored_arguments.h"

namespace dn {
namespace {

constexpr std::chrono::milliseconds supervisorPollInterval{100};
constexpr int logTailLineCount = 3;

std::optional<RunDirectory> claimNextRun(const std::filesystem::path& runsDirectory) {
    std::multimap<std::filesystem::file_time_type, RunDirectory> queuedRuns;
    std::error_code error;
    for (const RunDirectory& run : listRuns(runsDirectory) | std::views::reverse) {
        const auto time = std::filesystem::last_write_time(getQueuedMarkerFile(run), error);
        if (!error) queuedRuns.emplace(time, run);
    }
    for (const auto& [time, run] : queuedRuns) {
        std::filesystem::rename(getQueuedMarkerFile(run), getStartedMarkerFile(run), error);
        if (!error) return run;  // Otherwise it was dequeued concurrently.
    }
    return {};
}

Message readLogTail(const RunDirectory& run, qint64 offset) {
    QFile log(getRunLogFile(run));
    if (!log.open(QIODevice::ReadOnly) || !log.seek(offset)) return {};
    const QStringList lines = QString::fromUtf8(log.readAll()).split('\n', Qt::SkipEmptyParts);
    if (lines.empty()) return {};
    const QString tail = lines.last(std::min<qsizetype>(lines.size(), logTailLineCount)).join('\n');
    return attachMessages(tail.toStdString(), readMessages(getRunMessageFile(run)));
}

/// Throws Error with the cause unless the trainer exits with status 0.
void runTrainer(const std::filesystem::path& program, const RunDirectory& run, const Task& task) {
    QStringList arguments;
    // The trainer prints the paths that it is given, so relative ones keep the home directory out of its log.
    const auto workingDirectory = std::filesystem::absolute(run.root).parent_path();
    for (const std::string& argument :
         makeArgumentsRelative(readRunRequest(run).makeResumeArguments(run), workingDirectory))
        arguments << QString::fromStdString(argument);
    // The "./" keeps a run name that starts with a dash from being parsed as a flag.
    arguments << messageFileFlag << toQString("." / getRunMessageFile({run.root.filename()}));
    const qint64 logStart = QFileInfo(toQString(getRunLogFile(run))).size();

    QProcess trainer;
    trainer.setProcessChannelMode(QProcess::MergedChannels);
    trainer.setStandardOutputFile(toQString(getRunLogFile(run)), QIODevice::Append);
    trainer.setWorkingDirectory(toQString(workingDirectory));
    lowerPriority(trainer);
    trainer.start(toQString(program), arguments);
    if (!trainer.waitForStarted(-1))
        throw Error(program, i18n::tr("could not be started: {}", trainer.errorString().toStdString()));
    while (trainer.state() != QProcess::NotRunning && !trainer.waitForFinished(supervisorPollInterval.count())) {
        if (task.stop.stop_requested()) trainer.terminate();
    }
    if (trainer.exitStatus() == QProcess::NormalExit && trainer.exitCode() == 0) return;

    const Message logTail = readLogTail(run, logStart);
    if (trainer.exitStatus() == QProcess::NormalExit) {
        throw Error(logTail.empty() ? i18n::tr("The trainer exited with status {}.", trainer.exitCode()) : logTail);
    }
    const Message cause = describeCrash(trainer);
    throw Error(logTail.empty() ? cause : joinMessages({cause, logTail}, "\n"));
}

/// Whether the trainer wrote a stopped or failed status after `startTime`.
bool hasTrainerReportedExit(const RunDirectory& run, std::filesystem::file_time_type startTime) {
    std::error_code ignoredError;
    if (std::filesystem::last_write_time(run.statusFile(), ignoredError) <= startTime) return false;
    const RunState state = getRunReport(run).status.state;
    return state == RunState::failed || state == RunState::stopped;
}

/// A full disk or a removed run directory must not terminate the supervisor.
void writeFailureMessage(const RunDirectory& run, const Message& cause, const Task& task) {
    try {
        std::error_code ignoredError;
        if (!exists(run.root, ignoredError)) return;
        appendMessage(getRunMessageFile(run), cause);
        writeAtomically(getFailureMessageFile(run), cause.englishText());
    } catch (const Error& writeError) {
        task.reportNotice(writeError.message());
    }
}

}  // namespace

int superviseRuns(const std::filesystem::path& program, const std::filesystem::path& runsDirectory, const Task& task) {
    std::error_code ignored;
    if (is_directory(runsDirectory, ignored) && listRuns(runsDirectory).empty()) return 0;
    std::filesystem::create_directory(getSupervisorDirectory(runsDirectory),
                                      ignored);  // Taking the lock reports any error.
    std::optional<DirectoryLock> lock;
    while (!lock.emplace(getSupervisorDirectory(runsDirectory)).isHeld()) {
        task.reportProgress(i18n::tr("Waiting for the runs ahead"), 0, 0);
        std::this_thread::sleep_for(supervisorPollInterval);
    }
    // Stale markers.
    for (const RunDirectory& run : listRuns(runsDirectory)) std::filesystem::remove(getStartedMarkerFile(run), ignored);

    int failureCount = 0;
    while (const auto run = claimNextRun(runsDirectory)) {
        const auto previousStatusTime = std::filesystem::last_write_time(run->statusFile(), ignored);
        std::filesystem::remove(getFailureMessageFile(*run), ignored);
        try {
            runTrainer(program, *run, task);
        } catch (const Error& error) {
            ++failureCount;
            task.reportNotice(error.message().withFile(run->root));
            if (!hasTrainerReportedExit(*run, previousStatusTime)) writeFailureMessage(*run, error.message(), task);
        }
        std::filesystem::remove(getStartedMarkerFile(*run), ignored);
        task.throwIfStopped();
    }
    return failureCount;
}

}  // namespace dn
