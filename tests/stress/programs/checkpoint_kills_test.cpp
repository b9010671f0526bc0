#include <poll.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <QJsonDocument>
#include <QProcess>
#include <QScopeGuard>
#include <csignal>
#include <random>
#include <thread>

#include "core/io/tensor_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/run_files.h"
#include "tests/core/training/block_scenes.h"
#include "tests/stress/parameters.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Runs the real trainer with a recipe that writes the best weights and a checkpoint at every step.
class CheckpointKillsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> tempDirectory_;

    void writeDatasetAndRecipe(int stepCount) {
        tempDirectory_ = std::make_unique<TemporaryDirectory>();
        writeBlockScenes(*tempDirectory_ / "data", 3);
        const QString recipe = R"({"architecture": "fcn8s-compact", "regionSide": 28, "validations": %1,
            "tolerance": 1, "tunesEnsemble": false, "views": [{"scale": 0.25}],
            "stages": [{"name": "all", "steps": %1, "regions": 2, "rate": 0.001}]})";
        writeAtomically(*tempDirectory_ / "recipe.json", recipe.arg(stepCount).toStdString());
    }

    void startTrainer(QProcess& trainer, const RunDirectory& run) const {
        trainer.setProcessChannelMode(QProcess::MergedChannels);
        trainer.start(toQString(getProgramPath("deconvnet")),
                      {"train", toQString(*tempDirectory_ / "data"), "-o", toQString(run.root), "--recipe",
                       toQString(*tempDirectory_ / "recipe.json"), "--resume", "--device", "cpu", "--threads", "1"});
    }

    void trainToCompletion(const RunDirectory& run) const {
        QProcess trainer;
        startTrainer(trainer, run);
        if (!trainer.waitForFinished(-1) || trainer.exitCode() != 0) throw Error(trainer.readAll().toStdString());
    }

    static int readCheckpointStep(const RunDirectory& run) {
        if (!exists(run.checkpointFile())) return 0;
        const std::string trainingStateJson = readTensorFile(run.checkpointFile()).metadata.at("position");
        return QJsonDocument::fromJson(QByteArray::fromStdString(trainingStateJson))["step"].toInt();
    }

    /// Returns the inode of a weights file that process `pid` has open in the run directory and has not yet given its
    /// final name, or 0 if there is none.
    static ino_t findPendingWeightsInode(qint64 pid, const RunDirectory& run) {
        constexpr off_t maxStatusFileSize = 16'000;
        std::error_code iterationError;
        for (fs::directory_iterator descriptor("/proc/" + std::to_string(pid) + "/fd", iterationError), end;
             !iterationError && descriptor != end; descriptor.increment(iterationError)) {
            std::error_code readLinkError;
            const fs::path file = fs::read_symlink(*descriptor, readLinkError);
            struct stat fileStat{};
            if (file.parent_path() == run.root && file.extension() != ".safetensors" && file != run.metricsFile() &&
                stat(descriptor->path().c_str(), &fileStat) == 0 && fileStat.st_size > maxStatusFileSize)
                return fileStat.st_ino;
        }
        return 0;
    }

    /// Starts the trainer and kills it `delay` after observing weights write number `writeCount`. Returns whether a
    /// write was in progress at the kill.
    bool killWhileWriting(const RunDirectory& run, int writeCount, std::chrono::microseconds delay) const {
        pollfd inotifyPoll{inotify_init1(IN_NONBLOCK | IN_CLOEXEC), POLLIN};
        const auto closeGuard = qScopeGuard([&] { close(inotifyPoll.fd); });
        inotify_add_watch(inotifyPoll.fd, run.root.c_str(), IN_MODIFY);
        QProcess trainer;
        startTrainer(trainer, run);
        const auto pid = static_cast<pid_t>(trainer.processId());
        for (ino_t previousInode = 0; writeCount > 0;) {
            if (poll(&inotifyPoll, 1, 200) == 0 && trainer.waitForFinished(0))
                throw Error("the trainer ended by itself: " + trainer.readAll().toStdString());
            std::array<char, 4096> events{};
            while (read(inotifyPoll.fd, events.data(), events.size()) > 0) continue;
            const ino_t inode = findPendingWeightsInode(pid, run);
            if (inode != 0 && std::exchange(previousInode, inode) != inode) --writeCount;
        }
        std::this_thread::sleep_for(delay);
        // Stop the process first, to inspect what the kill interrupts.
        siginfo_t stopInfo{};
        kill(pid, SIGSTOP);
        waitid(P_PID, pid, &stopInfo, WSTOPPED | WEXITED | WNOWAIT);
        const bool wasWriting = findPendingWeightsInode(pid, run) != 0;
        trainer.kill();
        trainer.waitForFinished();
        return wasWriting;
    }

private slots:
    void repeatedlyKilledRunMatchesUninterruptedRun() {
        const int killCount = getStressParameter("KILLS", 3);
        const int stepCount = 2 * killCount + 6;
        writeDatasetAndRecipe(stepCount);
        const RunDirectory run{*tempDirectory_ / "run"};
        create_directory(run.root);
        std::mt19937 rng(getStressSeed());
        int midWriteKillCount = 0;
        int step = 0;
        for (int killIndex = 0; killIndex < killCount; ++killIndex) {
            const int writeCount = 1 + static_cast<int>(rng() % 4);
            midWriteKillCount += killWhileWriting(run, writeCount, std::chrono::microseconds(rng() % 1000)) ? 1 : 0;
            QVERIFY(!isRunLocked(run));
            QCOMPARE(getRunReport(run).phase, RunPhase::failed);
            QVERIFY(readCheckpointStep(run) >= step);
            step = readCheckpointStep(run);
            const std::vector<MetricRow> rows = MetricsReader(run).readNewRows().rows;
            QVERIFY(std::ranges::is_sorted(rows, {}, &MetricRow::step));
            QVERIFY(rows.empty() || rows.back().step <= step + 1);  // At most the interrupted step is repeated.
            if (step > 0 || exists(run.bestModelFile()))
                QCOMPARE(loadModel({run.bestModelFile().string()}, {})->info().classes.size(), 3U);
        }
        qInfo("%d kills up to step %d of %d, %d of them while weights were being written", killCount, step, stepCount,
              midWriteKillCount);
        if (killCount >= 100) QVERIFY(midWriteKillCount > killCount / 2 && step > killCount / 10);

        const RunDirectory referenceRun{*tempDirectory_ / "unbroken"};
        trainToCompletion(run);
        trainToCompletion(referenceRun);
        QVERIFY(readBytes(run.bestModelFile()) == readBytes(referenceRun.bestModelFile()));
        QVERIFY(std::ranges::equal(MetricsReader(run).readNewRows().rows,
                                   MetricsReader(referenceRun).readNewRows().rows, {}, &MetricRow::loss,
                                   &MetricRow::loss));
        QCOMPARE(listFiles(run.root), listFiles(referenceRun.root));
    }

    void trainerExitsWithErrorWhenRunDirectoryIsMoved() {
        writeDatasetAndRecipe(10'000);
        const RunDirectory run{*tempDirectory_ / "run"};
        QProcess trainer;
        startTrainer(trainer, run);
        QTRY_VERIFY_WITH_TIMEOUT(exists(run.checkpointFile()), 120'000);
        fs::rename(run.root, *tempDirectory_ / "moved");
        QVERIFY(trainer.waitForFinished(20'000));
        QCOMPARE(trainer.exitCode(), 1);
        QVERIFY(trainer.readAll().contains(run.root.c_str()));
        QVERIFY(readCheckpointStep({*tempDirectory_ / "moved"}) > 0);
    }
};

DN_TEST(CheckpointKillsTest);
#include "checkpoint_kills_test.moc"
