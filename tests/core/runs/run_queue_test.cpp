#include "core/runs/queue/run_queue.h"

#include <QCoreApplication>
#include <future>

#include "core/io/png_encoder.h"
#include "core/platform/files.h"
#include "core/runs/queue/queue_files.h"
#include "core/runs/queue/supervisor.h"
#include "core/runs/run_files.h"
#include "core/runs/run_ownership.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
namespace fs = std::filesystem;

/// The trainers are stub shell scripts, invoked as `train DATASET -o RUN ...`.
class RunQueueTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::TemporaryDirectory> temporaryDirectory_;

    fs::path getProjectDirectory() const { return *temporaryDirectory_ / "my 项目"; }
    fs::path getRunsDirectory() const { return getProjectDirectory() / ".deconvnet" / "runs"; }

    RunDirectory queueRun(int steps = 0) const {
        RunDirectory run = getNextRunDirectory(getRunsDirectory());
        queueNewRun({.dataset = getProjectDirectory(), .runDirectory = run.root, .steps = steps});
        return run;
    }

    fs::path writeTrainerScript(const std::string& script) const {
        fs::path file = *temporaryDirectory_ / "trainer";
        writeAtomically(file, "#!/bin/sh\n" + script + '\n');
        fs::permissions(file, fs::perms::owner_all);
        return file;
    }

    /// Returns a shell command that writes a run.json with this status to the run directory.
    std::string makeStatusCommand(RunState state, const std::string& message = {}) const {
        writeRunStatus({temporaryDirectory_->path()}, {state, message});
        return "cp '" + RunDirectory{temporaryDirectory_->path()}.statusFile().string() + "' \"$4\"\n";
    }

    static QString getStatusMessage(const RunDirectory& run) {
        return QString::fromStdString(getRunReport(run).status.message.text());
    }

private slots:
    void init() { temporaryDirectory_ = std::make_unique<test::TemporaryDirectory>(); }

    void executesRunsInQueueOrder() {
        const std::vector<RunDirectory> queued{queueRun(1), queueRun(2), queueRun(3), queueRun(4)};
        QCOMPARE(listRuns(getRunsDirectory()).front().root, getRunsDirectory() / "run-4");
        QCOMPARE(getRunReport(queued[1]).phase, RunPhase::waiting);
        requestStop(queued[1]);
        QCOMPARE(getRunReport(queued[1]).phase, RunPhase::stopped);
        fs::last_write_time(getQueuedMarkerFile(queued[0]), fs::file_time_type::clock::now() + std::chrono::seconds(1));

        const auto program =
            writeTrainerScript(makeStatusCommand(RunState::finished) + R"(echo "$5 $6 $7" >> "$2/calls")");
        QCOMPARE(superviseRuns(program, getRunsDirectory(), {}), 0);
        QCOMPARE(readText(getProjectDirectory() / "calls"),
                 "--resume --steps 3\n--resume --steps 4\n--resume --steps 1\n");
        QCOMPARE(getRunReport(queued[0]).phase, RunPhase::finished);
    }

    void reportsCrashCauseAndContinuesQueue() {
        const RunDirectory crashingRun = queueRun(1);
        const RunDirectory successfulRun = queueRun(2);
        const auto program = writeTrainerScript(makeStatusCommand(RunState::training) +
                                                R"([ "$7" = 2 ] || { echo "last words" >&2; kill -KILL $$; })");
        QCOMPARE(superviseRuns(program, getRunsDirectory(), {}), 1);
        QCOMPARE(getRunReport(crashingRun).phase, RunPhase::failed);
        QVERIFY2(
            getStatusMessage(crashingRun).contains("signal 9") && getStatusMessage(crashingRun).endsWith("last words"),
            qPrintable(getStatusMessage(crashingRun)));
        QVERIFY(exists(successfulRun.statusFile()));

        requeueRun(crashingRun);
        QCOMPARE(getRunReport(crashingRun).phase, RunPhase::waiting);
        QCOMPARE(superviseRuns(writeTrainerScript(makeStatusCommand(RunState::finished)), getRunsDirectory(), {}), 0);
        QCOMPARE(getRunReport(crashingRun).phase, RunPhase::finished);
    }

    void continuesQueueAfterRunFilesAreRemoved() {
        const std::vector<RunDirectory> queued{queueRun(1), queueRun(2), queueRun(3)};
        writeAtomically(getRunLogFile(queued[0]), "an earlier call's words");
        const auto program =
            writeTrainerScript(R"(case $7 in 1) : > "$4/log.txt"; exit 1;; 2) rm -r "$4"; exit 1;; esac; )" +
                               makeStatusCommand(RunState::finished));
        QCOMPARE(superviseRuns(program, getRunsDirectory(), {}), 2);
        QCOMPARE(getRunReport(queued[0]).phase, RunPhase::failed);
        QVERIFY(!exists(queued[1].root));
        QCOMPARE(getRunReport(queued[2]).phase, RunPhase::finished);
    }

    void prefersFailureMessageFromTrainerStatus() {
        const RunDirectory run = queueRun();
        superviseRuns(
            writeTrainerScript(makeStatusCommand(RunState::failed, "the loss is not finite") + "echo noise; exit 1"),
            getRunsDirectory(), {});
        QCOMPARE(getStatusMessage(run), "the loss is not finite");

        requeueRun(run);
        superviseRuns(writeTrainerScript("echo 'no such flag' >&2; exit 2"), getRunsDirectory(), {});
        QCOMPARE(getStatusMessage(run), "no such flag");

        requeueRun(run);
        superviseRuns(*temporaryDirectory_ / "missing", getRunsDirectory(), {});
        QVERIFY(getStatusMessage(run).contains("missing: could not be started"));
    }

    void runIsActiveOnlyWithLiveTrainerOrSupervisor() {
        const RunDirectory run = queueRun();
        const auto program =
            writeTrainerScript(makeStatusCommand(RunState::stopped) +
                               R"(for i in $(seq 200); do [ -e "$4/stop" ] && break; sleep 0.05; done)");
        auto supervisorResult =
            std::async(std::launch::async, [&] { return superviseRuns(program, getRunsDirectory(), {}); });
        QTRY_COMPARE(getRunReport(run).phase, RunPhase::preparing);
        QVERIFY_THROWS_EXCEPTION(Error, deleteRun(run));
        requestStop(run);
        QCOMPARE(supervisorResult.get(), 0);
        QCOMPARE(getRunReport(run).phase, RunPhase::stopped);

        // Simulate the files left by a power failure.
        writeRunStatus(run, {RunState::training});
        writeAtomically(getStartedMarkerFile(run), "");
        QCOMPARE(getRunReport(run).phase, RunPhase::failed);
        const auto lock = lockRun(run);
        QCOMPARE(getRunReport(run).phase, RunPhase::training);

        const RunDirectory staleRun = queueRun();
        fs::last_write_time(getQueuedMarkerFile(staleRun), fs::file_time_type::clock::now() - std::chrono::hours(1));
        QCOMPARE(getRunReport(staleRun).phase, RunPhase::stopped);
        deleteRun(staleRun);
        QCOMPARE(listRuns(getRunsDirectory()).size(), 1U);
    }

    void resolvesDatasetAfterProjectMove() {
        queueRun();
        fs::rename(getProjectDirectory(), *temporaryDirectory_ / "moved");
        QCOMPARE(readRunRequest({*temporaryDirectory_ / "moved/.deconvnet/runs/run-1"}).dataset,
                 *temporaryDirectory_ / "moved");
    }

    void storesRelativePathsAndResolvesThemAfterMove() {
        const fs::path home = *temporaryDirectory_ / "alice";
        for (const char* name : {"data/classes.txt", "my.json", "start.safetensors"}) writeAtomically(home / name, "");
        queueNewRun({.dataset = home / "data",
                     .runDirectory = home / "runs/run-1",
                     .recipe = home / "my.json",
                     .architecture = "deconvnet-fine",
                     .start = home / "start.safetensors"});
        QVERIFY(!readText(home / "runs/run-1/request.json").contains("alice"));

        const fs::path moved = *temporaryDirectory_ / "bob";
        fs::rename(home, moved);
        const RunDirectory run{moved / "runs/run-1"};
        const RunRequest request = readRunRequest(run);
        QCOMPARE(request.dataset, moved / "data");
        QCOMPARE(request.getFlagValue("--recipe"), (moved / "my.json").string());
        QCOMPARE(request.getFlagValue("--start"), (moved / "start.safetensors").string());
        QCOMPARE(request.getFlagValue("--architecture"), "deconvnet-fine");

        QCOMPARE(superviseRuns(writeTrainerScript(R"(echo "$@"; ls "$2/classes.txt" "$7")"), moved / "runs", {}), 0);
        QVERIFY(readText(getRunLogFile(run)).contains("my.json") && !readText(getRunLogFile(run)).contains("bob"));
    }

    void resolvesPathsWhenRunsDirectoryIsSymbolicLink() {
        fs::create_directories(*temporaryDirectory_ / "disk/large/runs");
        fs::create_directories(*temporaryDirectory_ / "data");
        fs::create_directories(getRunsDirectory().parent_path());
        fs::create_directory_symlink(*temporaryDirectory_ / "disk/large/runs", getRunsDirectory());
        QCOMPARE(readRunRequest(queueRun()).dataset, getProjectDirectory());
        queueNewRun({.dataset = *temporaryDirectory_ / "data", .runDirectory = getRunsDirectory() / "run-2"});
        for (const fs::path& directory : {getRunsDirectory() / "run-2", *temporaryDirectory_ / "disk/large/runs/run-2"})
            QVERIFY(fs::equivalent(readRunRequest({directory}).dataset, *temporaryDirectory_ / "data"));
    }

    void ignoresDirectoriesOfOtherPrograms() {
        const RunDirectory foreignRun{getRunsDirectory() / "run-7"};
        writeAtomically(foreignRun.statusFile(), R"({"version": 1, "state": "finished"})");
        writeAtomically(foreignRun.requestFile(), R"({"url": "x"})");
        for (const char* name : {"started", "queued", "failure.txt"}) writeAtomically(foreignRun.root / name, "data");
        const auto names = listFiles(foreignRun.root);
        QCOMPARE(superviseRuns(writeTrainerScript("exit 0"), getRunsDirectory(), {}), 0);
        QVERIFY(!exists(getSupervisorDirectory(getRunsDirectory())));

        queueRun();
        QCOMPARE(listRuns(getRunsDirectory()).size(), 1U);
        QCOMPARE(superviseRuns(writeTrainerScript("exit 0"), getRunsDirectory(), {}), 0);
        fs::last_write_time(getQueuedMarkerFile(foreignRun), fs::file_time_type::clock::now() - std::chrono::hours(1));
        QVERIFY_THROWS_EXCEPTION(Error, deleteRun(foreignRun));
        QVERIFY_THROWS_EXCEPTION(Error, requeueRun(foreignRun));
        QCOMPARE(listFiles(foreignRun.root), names);
    }

    void deletesOnlyFilesCreatedByRun() {
        const RunDirectory run = queueRun();
        requestStop(run);
        writeRunStatus(run, {RunState::finished});
        MetricsWriter(run, std::nullopt).append({.step = 1, .stage = "a (1)", .loss = 1});
        const std::string hash(24, 'f');
        const std::vector<std::string> trainerFiles{"best.safetensors",
                                                    "checkpoint.safetensors",
                                                    "log.txt",
                                                    "messages.jsonl",
                                                    "previews/0.jpg",
                                                    "previews/0-12.png",
                                                    "previews/0-truth.png",
                                                    "stages/a (1).safetensors",
                                                    "features/" + hash + "-56m.safetensors",
                                                    "proposals/" + hash + ".v1.json"};
        const std::vector<std::string> userFiles{
            "examples/photo.png", "features/shapes.csv", "model-labelled/masks/edited.png",
            "notes.txt",          "previews/figure.png", "stages/copy.safetensors"};
        const std::string png = encodeGrayscale(Mask({4, 4}));
        for (const char* name : {"examples/a.png", "model-labelled/masks/1.png"}) writeTrainerPng(run.root / name, png);
        for (const auto& names : {trainerFiles, userFiles}) {
            for (const std::string& name : names) writeAtomically(run.root / name, "x");
        }
        writeAtomically(run.examplesDirectory() / "photo.png", png);
        QVERIFY(!deleteRun(run));
        QCOMPARE(listFiles(run.root), userFiles);
        QVERIFY(listRuns(getRunsDirectory()).empty());

        const RunDirectory runWithoutUserFiles = queueRun();
        requestStop(runWithoutUserFiles);
        writeTrainerPng(runWithoutUserFiles.pseudoLabelsDirectory() / "objects/1.png", png);
        QVERIFY(deleteRun(runWithoutUserFiles) && !exists(runWithoutUserFiles.root));
    }

    void reportsPathOfCorruptOrNewerFile() {
        const RunDirectory run = queueRun();
        writeAtomically(run.root / "request.json", R"({"version": 2})");
        QCOMPARE(superviseRuns(writeTrainerScript("exit 0"), getRunsDirectory(), {}), 1);
        QVERIFY(getStatusMessage(run).contains("request.json") && getStatusMessage(run).contains("newer"));
        writeAtomically(run.statusFile(), "{");
        QCOMPARE(getRunReport(run).phase, RunPhase::failed);
        QVERIFY(getStatusMessage(run).contains("run.json"));
    }
};

DN_TEST(RunQueueTest);
DN_TEST_MAIN(QCoreApplication)
#include "run_queue_test.moc"
