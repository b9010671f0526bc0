#include "app/cli/shared/sharding.h"

#include <QProcess>
#include <QStandardPaths>
#include <future>

#include "core/platform/files.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests rank detection and the assignment of shards to ranks.
class ShardingTest : public CommandFixture {
    Q_OBJECT

    /// `onShard` runs while the shard is claimed.
    static std::vector<int> runRank(
        RankInfo rank, const std::string& workDigest = "work", const std::function<void(int)>& onShard = [](int) {},
        std::chrono::milliseconds startupTimeout = {}) {
        std::vector<int> shards;
        cli::processShards({".", workDigest, rank, startupTimeout}, {}, [&](int shard) {
            shards.push_back(shard);
            onShard(shard);
        });
        return shards;
    }

private slots:
    void concurrentRanksProcessOneShardEach() {
        constexpr int rankCount = 4;
        std::vector<std::future<std::vector<int>>> ranks;
        ranks.reserve(rankCount);
        for (int index = 0; index < rankCount; ++index) {
            ranks.push_back(std::async(std::launch::async, [index] {
                return runRank({index, rankCount}, "work", [](int) {}, std::chrono::minutes(1));
            }));
        }
        for (int index = 0; index < rankCount; ++index) QCOMPARE(ranks[index].get(), std::vector{index});
        QVERIFY(fs::is_empty("."));
    }

    void shardsOfAbsentRanksAreProcessedOnce() {
        std::vector<int> lateShards;
        const auto startLateRank = [&](int shard) {
            if (shard == 1) lateShards = runRank({1, 4});
        };
        QCOMPARE(runRank({0, 4}, "work", startLateRank), (std::vector{0, 1}));
        QCOMPARE(lateShards, (std::vector{2, 3}));
        QVERIFY(fs::is_empty("."));
    }

    void ranksWithOtherInputsDoNotShard() {
        std::vector<int> otherShards;
        const auto startOtherRank = [&](int shard) {
            if (shard == 0) otherShards = runRank({1, 2}, "other work");
        };
        QCOMPARE(runRank({0, 2}, "work", startOtherRank), (std::vector{0, 1}));
        QCOMPARE(otherShards, (std::vector{1, 0}));
    }

    void claimsOfKilledCommandDoNotBlockRetry() {
        const TemporaryDirectory snapshot;
        runRank({0, 2}, "work", [&](int shard) {
            if (shard == 1) fs::copy(".", snapshot.path(), fs::copy_options::recursive);
        });
        fs::copy(snapshot.path(), ".", fs::copy_options::recursive);
        QVERIFY(!fs::is_empty("."));
        QCOMPARE(runRank({0, 2}), (std::vector{0, 1}));
        QVERIFY(fs::is_empty("."));
    }

    void segmentWritesEveryMaskWhenOnlyOneRankRunsIt() {
        writeScenes({"in/a.png", "in/b.png", "in/c.png"});
        qputenv("OMPI_COMM_WORLD_RANK", "1");
        qputenv("OMPI_COMM_WORLD_SIZE", "4");
        const int status = runCommand({"segment", "in", "-o", "out"});
        qunsetenv("OMPI_COMM_WORLD_RANK");
        qunsetenv("OMPI_COMM_WORLD_SIZE");
        QCOMPARE(status, 0);
        QCOMPARE(listImages("out"), listImages("in"));
        QCOMPARE(std::distance(fs::directory_iterator("out"), {}), 3);
    }

    /// Each row is a process tree that Slurm creates. `task` starts a task and `terminal` is --pty.
    void slurmRanksAreRecognizedByProcessTree_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<bool>("isRank");
        QTest::newRow("srun") << "sh task sh exec-wrapper" << true;
        QTest::newRow("srun with a wrapper script") << "sh task sh wrapper" << true;
        QTest::newRow("srun --pty with a wrapper script") << "sh terminal sh task sh wrapper" << true;
        QTest::newRow("srun --pty shell") << "sh terminal sh task bash --norc -i wrapper" << false;
        QTest::newRow("detached from an srun --pty shell") << "sh terminal sh task sh detach" << false;
        QTest::newRow("srun from an srun --pty shell") << "sh terminal setsid -w sh task sh wrapper" << true;
        QTest::newRow("sbatch from an srun --pty shell") << "sh task sh ./slurm_script" << false;
        QTest::newRow("sbatch with exec") << "sh 'slurmstepd: [7.batch]'" << false;
        QTest::newRow("variables of an srun --pty shell") << "sh wrapper" << false;
    }

    void slurmRanksAreRecognizedByProcessTree() {
        if (QStandardPaths::findExecutable("script").isEmpty()) QSKIP("needs util-linux's script");
        QFETCH(const QString, command);
        QFETCH(const bool, isRank);
        writeScenes({"a.png"});
        // With --to, several ranks are a usage error; a single rank proceeds and fails on the missing model.
        writeAtomically("exec-wrapper", R"(exec "$PROGRAM" segment a.png -o out --to masks --model absent 2>log)");
        for (const char* name : {"wrapper", "slurm_script"}) writeAtomically(name, "sh exec-wrapper; true");
        writeAtomically("detach", "setsid -w sh wrapper; true");
        writeAtomically("slurmstepd: [7.batch]", "sh task sh exec-wrapper; true");
        writeAtomically("task", R"(export SLURM_TASK_PID=$$; exec "$@")");
        writeAtomically("terminal", R"(SHELL=/bin/sh script -qec "$*" /dev/null)");

        QProcess process;
        process.start("setsid",
                      QStringList{"-w", "env", "-u", "SLURM_TASK_PID", "SLURM_PROCID=0", "SLURM_STEP_NUM_TASKS=4",
                                  "SLURM_PTY_PORT=1", "PROGRAM=" + QString(getProgramPath("deconvnet").c_str()), "sh",
                                  "-c", command});
        QVERIFY(process.waitForFinished(120'000));
        const std::string log = readText("log");
        QVERIFY2(log.contains(isRank ? "multiple ranks" : "absent"), log.c_str());
    }
};

DN_TEST(ShardingTest);
#include "sharding_test.moc"
