#include <ATen/Parallel.h>

#include <QProcess>
#include <QScopeGuard>
#include <QStandardPaths>
#include <csignal>
#include <ranges>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/mpi/communicator.h"
#include "core/runs/run_files.h"
#include "core/training/distributed/process_group.h"
#include "core/training/optim/losses.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"
#include "tests/support/tensors/test_networks.h"

using namespace dn;
using namespace dn::test;

#define DN_NEEDS_MPI() \
    if (QStandardPaths::findExecutable("mpirun").isEmpty()) QSKIP("needs Open MPI's mpirun")

/// Runs two local MPI ranks that communicate through shared memory.
class RanksTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;
    QProcess mpirunProcess_;
    QByteArray output_;

    std::filesystem::path getDatasetPath() const { return *temporaryDirectory_ / "data"; }
    RunDirectory getRun(const std::string& name = "run") const { return {*temporaryDirectory_ / name}; }

    void launchMpirun(const QString& command) {
        mpirunProcess_.setWorkingDirectory(temporaryDirectory_->path().c_str());
        mpirunProcess_.setProcessChannelMode(QProcess::MergedChannels);
        mpirunProcess_.start(
            "mpirun",
            QProcess::splitCommand("-n 2 --allow-run-as-root --oversubscribe --bind-to none -x OMP_NUM_THREADS=1 "
                                   "--mca pml ob1 --mca btl self,vader --mca btl_vader_single_copy_mechanism none "
                                   "--mca oob_tcp_if_include lo --mca plm isolated " +
                                   command));
    }

    /// Each rank writes its process id to the file pid<rank>.
    void launchProgram(const QString& arguments) {
        launchMpirun(QString("sh -c \"echo $$ >pid$OMPI_COMM_WORLD_RANK; exec '%1' %2\"")
                         .arg(getProgramPath("deconvnet").c_str(), arguments));
    }

    void launchTraining(const QString& arguments) {
        launchProgram("train data --recipe small.json --device cpu --resume " + arguments);
    }

    int signalRank(int rank, int signal) const {
        return kill(std::stoi(readText(*temporaryDirectory_ / ("pid" + std::to_string(rank)))), signal);
    }

    int waitForExitCode() {
        const bool hasFinished = mpirunProcess_.waitForFinished(300'000);
        output_ = mpirunProcess_.readAll();
        return hasFinished ? mpirunProcess_.exitCode() : -1;
    }

    bool waitForStep(int step) {
        while (!mpirunProcess_.waitForFinished(5)) {
            const auto rows = MetricsReader(getRun()).readNewRows().rows;
            if (!rows.empty() && rows.back().step >= step) return true;
        }
        return false;
    }

    /// Batch norm is frozen, so that an example's gradient does not depend on the rest of its batch.
    static std::shared_ptr<Network> makeEvalModeDeconvNet(const ClassTable& classes, int seed) {
        auto network = makeSeededNetwork("deconvnet-compact", classes, {}, seed);
        network->eval();
        return network;
    }

    static Tensor stackExampleTensors(const std::vector<BoxExample>& batch, Tensor BoxExample::* member) {
        return torch::stack(batch | std::views::transform(member) | std::ranges::to<std::vector>());
    }

private Q_SLOTS:
    void init() {
        temporaryDirectory_ = std::make_unique<TemporaryDirectory>();
        writeBlockScenes(getDatasetPath(), 5);
        writeAtomically(*temporaryDirectory_ / "small.json",
                        R"({"architecture": "deconvnet-fast", "optimiser": "muon", "regionSide": 56, "validations": 4,
                            "tunesEnsemble": false, "stages": [{"name": "one", "steps": 8, "regions": 4},
                            {"name": "two", "steps": 8, "regions": 4, "layouts": 1}]})");
    }

    void cleanup() {
        if (mpirunProcess_.state() == QProcess::NotRunning) return;
        mpirunProcess_.terminate();
        mpirunProcess_.waitForFinished();
    }

    void examplesDoNotDependOnThreadsOrPrefetching() {
        const DatasetSplits splits = openSplits({.dataset = getDatasetPath()}, {}, {}, {});
        const Recipe recipe{.augmentation = {.cropFraction = 0.9, .rotationProbability = 0.5, .colorJitter = 0.2},
                            .edgeBoxes = true};
        const auto network = makeEvalModeDeconvNet(splits.classes, 0);
        const TrainingSet trainingSet(splits, *network, recipe, {}, {}, {});
        const ExampleSampler examples(trainingSet, *network, recipe);
        const TrainingStage stage{.proposals = 9};
        ExampleLoader loader(examples);
        const auto loadPixels = [&](int step) {
            return stackExampleTensors(loader.loadBatch(stage, RandomStream(1, step, 0)).proposals,
                                       &BoxExample::pixels);
        };

        const auto restore = qScopeGuard([threadCount = at::get_num_threads()] { at::set_num_threads(threadCount); });
        at::set_num_threads(3);
        loader.prefetchBatch(stage, RandomStream(1, 0, 0));
        const Tensor prefetched = loadPixels(0);
        at::set_num_threads(1);
        const Tensor expected = loadPixels(0);
        DN_COMPARE_TENSORS(prefetched, expected);

        loader.prefetchBatch(stage, RandomStream(1, 1, 0));
        DN_COMPARE_TENSORS(loadPixels(0), expected);
        QVERIFY(!loadPixels(1).equal(expected));
    }

    void averagedGradientMatchesSingleProcess() {
        DN_NEEDS_MPI();
        if (detectRank().count == 1) {
            launchMpirun(QString("\"%1\" RanksTest %2")
                             .arg(getProgramPath("test_training").c_str(), QTest::currentTestFunction()));
            QVERIFY2(waitForExitCode() == 0 && output_.count("3 passed") == 2, output_);
            return;
        }
        constexpr int seed = 3;
        constexpr int step = 5;
        constexpr int examplesPerRank = 2;
        const RankInfo rank = detectRank();
        const DatasetSplits splits = openSplits({.dataset = getDatasetPath()}, {}, {}, {});
        const Recipe recipe;
        // The initial weights differ between the ranks until broadcastState.
        const auto network = makeEvalModeDeconvNet(splits.classes, rank.index);
        const TrainingSet trainingSet(splits, *network, recipe, {}, {}, {});
        const ExampleSampler examples(trainingSet, *network, recipe);
        {
            ProcessGroup processGroup(seed, {});
            GradientComputer gradientComputer(*network, examples, recipe);
            processGroup.broadcastState(*network, Optimizer(*network, recipe));
            processGroup.computeStep(gradientComputer, {.objects = examplesPerRank * rank.count}, {.step = step});
            processGroup.broadcastCommand();
        }

        std::vector<Tensor> rankGradients;
        for (int rankIndex = 0; rankIndex < rank.count; ++rankIndex) {
            const auto referenceNetwork = makeEvalModeDeconvNet(splits.classes, 0);
            const auto batch = ExampleLoader(examples)
                                   .loadBatch({.objects = examplesPerRank}, RandomStream(seed, step, rankIndex))
                                   .objects;
            const Tensor pixels = stackExampleTensors(batch, &BoxExample::pixels);
            const Tensor scores = referenceNetwork->createBoxDecoder({}, pixels)({}, nullptr).scores;
            computeClassLoss(scores, stackExampleTensors(batch, &BoxExample::classes), 0).backward();
            rankGradients.push_back(flattenGradients(*referenceNetwork));
        }
        const Tensor actual = flattenGradients(*network);
        DN_COMPARE_TENSORS(actual, torch::stack(rankGradients).mean(0), {ErrorMetric::l2Relative, 1e-5});
        QCOMPARE_GT(computeError(actual, rankGradients.at(rank.index), ErrorMetric::l2Relative), 1e-3);
    }

    void resumesToIdenticalWeightsAfterPauseStopAndRankFailure() {
        DN_NEEDS_MPI();
        launchTraining("-o unbroken");
        QVERIFY2(waitForExitCode() == 0 && output_.count("best.safetensors") == 1, output_);

        const auto pauseAfterStep = [this](int step) {
            launchTraining("-o run");
            QVERIFY(waitForStep(step));
            writeAtomically(getRun().pauseRequestFile(), "");
            QTRY_COMPARE_WITH_TIMEOUT(readRunStatus(getRun()).state, RunState::paused, 60'000);
        };
        pauseAfterStep(1);
        writeAtomically(getRun().stopRequestFile(), "");
        QVERIFY2(waitForExitCode() == 0, output_);
        QCOMPARE(readRunStatus(getRun()).state, RunState::stopped);

        pauseAfterStep(static_cast<int>(MetricsReader(getRun()).readNewRows().rows.back().step) + 1);
        // When a rank dies, mpirun signals the others and kills them after one second, which may be too short for a
        // checkpoint on a loaded machine. So suspend rank 1 and send SIGTERM to rank 0 directly.
        QCOMPARE(signalRank(1, SIGSTOP), 0);
        std::filesystem::remove(getRun().pauseRequestFile());
        QTRY_COMPARE_WITH_TIMEOUT(readRunStatus(getRun()).state, RunState::training, 60'000);
        QCOMPARE(signalRank(0, SIGTERM), 0);
        QTRY_COMPARE_WITH_TIMEOUT(readRunStatus(getRun()).state, RunState::stopped, 60'000);
        QVERIFY2(waitForExitCode() > 0, output_);
        QVERIFY(!isRunLocked(getRun()));

        launchTraining("-o run");
        QVERIFY2(waitForExitCode() == 0, output_);
        QVERIFY(readBytes(getRun().bestModelFile()) == readBytes(getRun("unbroken").bestModelFile()));
    }

    void reportsErrorOnAllRanksOnce() {
        DN_NEEDS_MPI();
        writeLabelMap(getDatasetPath() / "masks/3.png", LabelMap({20, 30}), {});
        launchTraining("-o run");
        QVERIFY2(waitForExitCode() == 1 && output_.count("deconvnet: ") == 1 && output_.contains("3.png"), output_);
        QCOMPARE(readRunStatus(getRun()).state, RunState::failed);
    }

    void shardsInputDirectoryAndSkipsExistingOutputs() {
        DN_NEEDS_MPI();
        const auto getMaskFile = [this](int index) {
            return *temporaryDirectory_ / "out" / (std::to_string(index) + ".png");
        };
        launchProgram("segment data/images/0.png data/images/1.png -o out --path image");
        QVERIFY2(waitForExitCode() == 0, output_);
        launchProgram("segment data/images/3.png -o out --path image --model fcn8s-sample");
        QVERIFY2(waitForExitCode() == 0, output_);
        const std::string otherModelMask = readBytes(getMaskFile(3));
        const std::array writeTimes{last_write_time(getMaskFile(0)), last_write_time(getMaskFile(1))};
        launchProgram("segment data/images -o out --resume --path image");
        QVERIFY2(waitForExitCode() == 0 && output_.contains("takes 3 of the 5") && output_.contains("takes 2 of the 5"),
                 output_);
        for (const int index : {0, 1}) QVERIFY(last_write_time(getMaskFile(index)) == writeTimes.at(index));
        QVERIFY(readBytes(getMaskFile(3)) != otherModelMask);
        for (const int index : {2, 3, 4}) QCOMPARE(readLabelMap(getMaskFile(index)).size(), (Size{56, 48}));
    }

    void joinTimesOutWhenAnotherRankRunsOtherCommand() {
        DN_NEEDS_MPI();
        if (detectRank().count > 1) {
            const Communicator ranks({}, std::chrono::seconds(1));
            QFAIL("the ranks joined");
        }
        launchMpirun(QString("sh -c \"[ $OMPI_COMM_WORLD_RANK = 0 ] && exec '%1' RanksTest %2; exec sleep 280\"")
                         .arg(getProgramPath("test_training").c_str(), QTest::currentTestFunction()));
        QVERIFY2(waitForExitCode() == 1 && output_.contains("rank 0 of 2 timed out"), output_);
    }

    void detectsSlurmRanksOnlyUnderSrun() {
        qputenv("SLURM_NTASKS", "4");
        qputenv("SLURM_PROCID", "3");
        qputenv("SLURM_LOCALID", "1");
        const RankInfo batchScriptRank = detectRank();
        qputenv("SLURM_STEP_NUM_TASKS", "4");
        const RankInfo jobStepRank = detectRank();
        for (const char* name : {"SLURM_NTASKS", "SLURM_PROCID", "SLURM_LOCALID", "SLURM_STEP_NUM_TASKS"})
            qunsetenv(name);
        QVERIFY(batchScriptRank.index == 0 && batchScriptRank.count == 1);
        QVERIFY(jobStepRank.index == 3 && jobStepRank.count == 4 && jobStepRank.localIndex == 1);
    }
};

DN_TEST(RanksTest);
#include "ranks_test.moc"
