#include <QProcess>
#include <format>
#include <thread>

#include "core/evaluation/confusion_matrix.h"
#include "core/inference/segment.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/runs/run_files.h"
#include "core/training/optim/gradient_computer.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"
#include "tests/support/tensors/test_networks.h"

using namespace dn;
using namespace dn::test;

class TrainerTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;

    std::filesystem::path getDatasetPath() const { return *temporaryDirectory_ / "data"; }
    RunDirectory getRun(const std::string& name = "run") const { return {*temporaryDirectory_ / name}; }
    TrainOptions makeOptions(int steps, const std::string& name = "run") const {
        return {.dataset = getDatasetPath(), .runDirectory = getRun(name).root, .device = "cpu", .steps = steps};
    }

    static std::vector<MetricRow> readMetricRows(const RunDirectory& run) {
        return MetricsReader(run).readNewRows().rows;
    }

    static double evaluateOnUnseenScene(const RunDirectory& run) {
        const auto [image, labels] = makeBlockScene(99);
        ConfusionMatrix confusion;
        confusion.add(labels, segmentImage(*loadModel({run.bestModelFile().string()}, {}),
                                           std::make_shared<const Image>(image), {.boxes = 10}, {}));
        return confusion.meanIou();
    }

    static void startProgram(QProcess& process, const TrainOptions& options) {
        QStringList arguments;
        for (const std::string& argument : makeTrainArguments(options)) arguments << argument.c_str();
        process.start(getProgramPath("deconvnet").c_str(), arguments);
    }

private Q_SLOTS:
    void init() {
        temporaryDirectory_ = std::make_unique<TemporaryDirectory>();
        writeBlockScenes(getDatasetPath(), 5);
    }

    void quickRecipeLearnsNewClassesAndPreservesPromptMasks() {
        const RunStatus status = train(makeOptions(25), {});
        QCOMPARE(status.state, RunState::finished);
        QVERIFY(evaluateOnUnseenScene(getRun()) > 0.9);
        QVERIFY(!status.startMeanIou);
        QCOMPARE(readRunStatus(getRun()).bestMeanIou, status.bestMeanIou);
        const std::vector<MetricRow> rows = readMetricRows(getRun());
        QCOMPARE(rows.back().step, 25);
        const MetricRow bestRow = std::ranges::find_last_if(rows, &MetricRow::isBest).front();
        QCOMPARE(readLabelMap(getRun().previewsDirectory() / std::format("0-{}.png", bestRow.step)).size(),
                 (Size{56, 48}));

        const auto image = std::make_shared<const Image>(makeBlockScene(7).first);
        const auto predictPromptMask = [&](const std::string& model, const Prompt& prompt) {
            return loadModel({model}, {})
                ->encode(image, image->bounds(), {})
                ->promptSegmenter->segmentPrompt(prompt)
                .mask;
        };
        for (const Prompt& prompt : {Prompt{Box{2, 2, 28, 46}}, Prompt{.include = {{40, 20}}}}) {
            QCOMPARE(predictPromptMask(getRun().bestModelFile(), prompt), predictPromptMask(defaultModelName, prompt));
        }
        QVERIFY(captureError([&] { train(makeOptions(1), {}); }).contains("already contains a run"));
    }

    void learnsFromSparseScribbles() {
        for (int seed = 0; seed < 5; ++seed) {
            LabelMap labels = makeBlockScene(seed).second;
            for (int y = 0; y < labels.height(); ++y) {
                if (y % 12 != 5) std::fill_n(labels.row(y), labels.width(), ignoreId);
            }
            writeLabelMap(getDatasetPath() / "masks" / (std::to_string(seed) + ".png"), labels, {});
        }
        train(makeOptions(25), {});
        QVERIFY(evaluateOnUnseenScene(getRun()) > 0.8);
    }

    void resumesKilledRunToIdenticalWeights() {
        TrainOptions options = makeOptions(20, "unbroken");
        options.batchSize = 2;
        QProcess process;
        startProgram(process, options);
        QVERIFY(process.waitForFinished(300'000) && process.exitCode() == 0);

        options.runDirectory = getRun().root;
        options.resume = true;
        startProgram(process, options);
        const auto hasReachedStep4 = [this] {
            return std::filesystem::exists(getRun().checkpointFile()) && !readMetricRows(getRun()).empty() &&
                   readMetricRows(getRun()).back().step >= 4;
        };
        while (!hasReachedStep4() && !process.waitForFinished(5)) {
        }
        QVERIFY(isRunLocked(getRun()));
        process.kill();
        process.waitForFinished();
        QVERIFY(!isRunLocked(getRun()));
        QCOMPARE(readRunStatus(getRun()).state, RunState::training);

        startProgram(process, options);
        QVERIFY(process.waitForFinished(300'000) && process.exitCode() == 0);
        QVERIFY(readBytes(getRun().bestModelFile()) == readBytes(getRun("unbroken").bestModelFile()));
        QVERIFY(std::ranges::is_sorted(readMetricRows(getRun()), {}, &MetricRow::step));
    }

    void pausesStopsAndRejectsConcurrentTrainer() {
        RunStatus status;
        const Task pauseOnceTask{.onProgress = [&, paused = false](const Message& activity, auto, auto) mutable {
            if (activity.text() == "Training" && !std::exchange(paused, true))
                writeAtomically(getRun().pauseRequestFile(), "");
        }};
        std::jthread trainer([&](const std::stop_token& stop) {
            status = train(makeOptions(100'000), {stop, pauseOnceTask.onProgress});
        });
        QTRY_VERIFY_WITH_TIMEOUT(
            std::filesystem::exists(getRun().pauseRequestFile()) && readRunStatus(getRun()).state == RunState::paused,
            120'000);
        QVERIFY(captureError([&] { train(makeOptions(1), {}); }).contains("another trainer"));
        writeAtomically(getRun().stopRequestFile(), "");
        trainer.join();
        QCOMPARE(status.state, RunState::stopped);
        QCOMPARE(readModelInfo(getRun().checkpointFile()).classes.size(), 3U);
        QVERIFY(!std::filesystem::exists(getRun().stopRequestFile()) &&
                !std::filesystem::exists(getRun().pauseRequestFile()));
    }

    void paperRecipeRunsBothStagesForEachArchitecture_data() {
        QTest::addColumn<QString>("architecture");
        for (const char* name : {"deconvnet-compact", "fcn8s-compact", "deconvnet-fast"}) QTest::newRow(name) << name;
    }

    void paperRecipeRunsBothStagesForEachArchitecture() {
        QFETCH(const QString, architecture);
        TrainOptions options = makeOptions(3);
        options.recipe = "paper";
        options.architecture = architecture.toStdString();
        options.batchSize = 2;
        QCOMPARE(train(options, {}).state, RunState::finished);
        const auto rows = readMetricRows(getRun());
        QCOMPARE(rows.front().stage, "objects");
        QCOMPARE(rows.back().stage, "proposals");
        QVERIFY(std::filesystem::exists(getRun().examplesDirectory() / "objects.png"));
        QCOMPARE(loadModel({getRun().bestModelFile()}, {})->info().architecture, options.architecture);
        const auto getStageModelFile = [this](const char* stage) {
            return getRun().root / "stages" / (stage + std::string(".safetensors"));
        };
        QCOMPARE(readModelInfo(getStageModelFile("objects")).architecture, options.architecture);
        QVERIFY(readBytes(getStageModelFile("objects")) != readBytes(getStageModelFile("proposals")));
        QCOMPARE(std::filesystem::exists(getRun().root / "proposals"), architecture != "fcn8s-compact");
    }

    void linearHeadReachesMinimumIou() {
        TrainOptions options = makeOptions(15);
        options.recipe = "linear-head";
        options.batchSize = 2;
        train(options, {});
        QVERIFY(evaluateOnUnseenScene(getRun()) > 0.7);
    }

    void trainsAllExampleKindsInBf16() {
        // The workload is minimal, since bf16 is slow on CPUs without native support.
        writeAtomically(
            *temporaryDirectory_ / "all.json",
            "{\"architecture\": \"deconvnet-fast\", \"optimiser\": \"muon\", \"overlapLoss\": 1, \"regionSide\": 56, "
            "\"validations\": 1, \"tunesEnsemble\": false, \"stages\": [{\"name\": \"all\", \"steps\": 1, \"objects\": "
            "1, "
            "\"clickRounds\": 1, "
            "\"proposals\": 1, \"regions\": 1, \"layouts\": 1}]}");
        writeBlockScenes(*temporaryDirectory_ / "one", 1);
        const auto computeFirstLoss = [this](Precision precision) {
            train({.dataset = *temporaryDirectory_ / "one",
                   .runDirectory = getRun(getEnumName(precision)).root,
                   .recipe = *temporaryDirectory_ / "all.json",
                   .device = "cpu",
                   .precision = precision},
                  {});
            return *readMetricRows(getRun(getEnumName(precision))).front().loss;
        };
        const double fp32Loss = computeFirstLoss(Precision::fp32);
        const double bf16Loss = computeFirstLoss(Precision::bf16);
        QVERIFY(bf16Loss != fp32Loss && std::abs(bf16Loss / fp32Loss - 1) < 0.05);
    }

    void keepsLastFiniteCheckpointOnDivergence() {
        writeAtomically(*temporaryDirectory_ / "wild.json",
                        R"({"architecture": "deconvnet-fast", "validations": 1, "stages": [
            {"name": "calm", "steps": 2, "regions": 1, "rate": 0.001}, {"name": "wild", "steps": 30, "regions": 1, "rate": 1e30}]})");
        TrainOptions options = makeOptions(0);
        options.recipe = *temporaryDirectory_ / "wild.json";
        QVERIFY(captureError([&] { train(options, {}); }).contains("no longer finite"));
        QCOMPARE(readRunStatus(getRun()).state, RunState::failed);
        QVERIFY(QString(readRunStatus(getRun()).message.text().c_str()).contains("no longer finite"));
        const auto image = std::make_shared<const Image>(makeBlockScene(0).first);
        const ScoreMap scores =
            loadModel({getRun().checkpointFile()}, {})->encode(image, image->bounds(), {})->imageScorer->scoreImage();
        QVERIFY(std::ranges::all_of(scores.values(), [](float score) { return std::isfinite(score); }));
    }

    void reportsCauseOfInvalidDataset() {
        TrainOptions options = makeOptions(1);
        options.preview = true;
        QString notices;
        const Task task{.onNotice = [&](const Message& notice) { notices += notice.text().c_str(); }};
        writeAtomically(getDatasetPath() / "classes.txt", "background\nred\nblue\ngreen\n");
        train(options, task);
        QVERIFY2(notices.contains("no examples") && notices.contains("green"), qPrintable(notices));
        QVERIFY(std::filesystem::exists(getRun().examplesDirectory() / "adapt.png") &&
                !std::filesystem::exists(getRun().checkpointFile()));

        const auto captureErrorWithMasks = [&](const LabelMap& labels) {
            for (int seed = 0; seed < 5; ++seed)
                writeLabelMap(getDatasetPath() / "masks" / (std::to_string(seed) + ".png"), labels, {});
            return captureError([&] { train(options, {}); });
        };
        QVERIFY(captureErrorWithMasks(LabelMap({56, 48}, ignoreId)).contains("no pixel"));
        QVERIFY(captureErrorWithMasks(LabelMap({56, 48}, 1)).contains("only 'red'"));
        const QString sizeMismatchError = captureErrorWithMasks(LabelMap({20, 30}));
        QVERIFY2(sizeMismatchError.contains("3.png") && sizeMismatchError.contains("56"),
                 qPrintable(sizeMismatchError));
    }

    void keepsEffectiveBatchSizeOnOutOfMemory() {
        const Recipe recipe;
        const DatasetSplits splits = openSplits({.dataset = getDatasetPath()}, recipe, {}, {});
        const auto network = makeSeededNetwork("deconvnet-compact", splits.classes, {.dtype = torch::kDouble});
        const TrainingSet trainingSet(splits, *network, recipe, {}, {}, {});
        network->eval();  // Batch statistics would depend on the micro-batch size.
        const ExampleSampler examples(trainingSet, *network, recipe);
        const TrainingStage stage{.objects = 8};
        const RandomStream randomStream(1, 0, 0);
        GradientComputer(*network, examples, recipe).computeGradients(stage, randomStream);
        const Tensor fullBatchGradient = flattenGradients(*network);

        MemoryLimitedNetwork threeCropNetwork(network, 3);
        GradientComputer microBatchComputer(threeCropNetwork, examples, recipe);
        microBatchComputer.computeGradients(stage, randomStream);
        QCOMPARE(microBatchComputer.maxMicroBatchSize(), 2);
        DN_COMPARE_TENSORS(flattenGradients(*network), fullBatchGradient, {ErrorMetric::l2Relative, 1e-3});

        MemoryLimitedNetwork oneCropNetwork(network, 1);
        QVERIFY(captureError([&] {
                    GradientComputer(oneCropNetwork, examples, recipe).computeGradients(stage, randomStream);
                }).contains("out of memory at the minimum micro-batch size"));
    }
};

DN_TEST(TrainerTest);
#include "trainer_test.moc"
