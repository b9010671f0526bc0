#include <sys/resource.h>

#include <QProcess>
#include <QScopeGuard>
#include <csignal>
#include <map>

#include "core/datasets/open_dataset.h"
#include "core/evaluation/confusion_matrix.h"
#include "core/inference/segment.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/runs/run_files.h"
#include "core/runs/stored_arguments.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests which files `train` may write and delete, and what it reports after --resume.
class RunSafetyTest : public QObject {
    Q_OBJECT

    static constexpr std::int64_t oneTebibyte = std::int64_t{1} << 40;

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;
    TrainOptions options_;
    RunDirectory run_;

    static std::map<std::string, std::string> readDirectory(const std::filesystem::path& directory) {
        std::map<std::string, std::string> contents;
        for (const std::string& name : listFiles(directory)) contents[name] = readBytes(directory / name);
        return contents;
    }

    RunStatus resumeRun(int steps = 0) const {
        TrainOptions options = options_;
        options.resume = true;
        options.steps = steps;
        return train(options, {});
    }

    /// The score of best.safetensors through the pipeline of `segment`, independent of the trainer's validation.
    double evaluateBestModel(const RunStatus& status) const {
        const auto model = loadModel({run_.bestModelFile().string(), "cpu", Precision::fp32}, {});
        ConfusionMatrix confusion;
        for (const Sample& sample : openDataset(options_.dataset, "", {}).samples) {
            if (!std::ranges::contains(status.validationImages, sample.name)) continue;
            const auto image = std::make_shared<const Image>(sample.readImage());
            confusion.add(sample.readLabels().classes, segmentImage(*model, image, {.crf = false}, {}));
        }
        return confusion.meanIou();
    }

    void verifyBestScore(const RunStatus& status) const {
        const double expected = evaluateBestModel(status);
        QVERIFY2(std::abs(status.bestMeanIou.value_or(-1) - expected) < 0.01,
                 qPrintable(QString("%1 != %2").arg(status.bestMeanIou.value_or(-1)).arg(expected)));
        QCOMPARE(readRunStatus(run_).bestMeanIou, status.bestMeanIou);
    }

    void changeDataset(const QString& change) const {
        for (int seed = 0; seed < 3; ++seed) {
            auto [image, labels] = makeBlockScene(seed);
            if (change == "pixels") {
                for (Rgb& pixel : image.pixels()) std::swap(pixel.r, pixel.b);
            } else {
                for (ClassId& id : labels.pixels()) id = static_cast<ClassId>((3 - id) % 3);
            }
            const std::string oldName = std::to_string(seed) + ".png";
            const std::string name = change == "images" ? "new-" + oldName : oldName;
            for (const char* subdirectory : {"images", "masks"})
                std::filesystem::remove(options_.dataset / subdirectory / oldName);
            writeImage(options_.dataset / "images" / name, image);
            writeLabelMap(options_.dataset / "masks" / name, labels, {});
        }
    }

private Q_SLOTS:
    void init() {
        temporaryDirectory_ = std::make_unique<TemporaryDirectory>();
        const auto home = *temporaryDirectory_ / "alice";
        run_ = {home / "run"};
        options_ = {.dataset = home / "data",
                    .runDirectory = run_.root,
                    .recipe = home / "recipe.json",
                    .device = "cpu",
                    .precision = Precision::fp32};
        writeBlockScenes(options_.dataset, 3);
        writeAtomically(options_.recipe, R"({"architecture": "linear-head", "optimiser": "muon", "regionSide": 56,
            "validations": 2, "tunesEnsemble": false,
            "stages": [{"name": "all", "steps": 12, "regions": 8, "rate": 0.002}]})");
    }

    void rejectsNonRunDirectory_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("content");
        for (const char* name : {"features/shapes.csv", "examples/all.png", "checkpoint.safetensors", "lock", "stop",
                                 "metrics.jsonl", "notes.log", ".hidden"})
            QTest::newRow(name) << name << "user data";
        QTest::newRow("run.json") << "run.json" << R"({"version": 1, "state": "finished"})";
        QTest::newRow("request.json") << "request.json" << R"({"version": 1, "url": "x"})";
    }

    void rejectsNonRunDirectory() {
        QFETCH(const QString, name);
        QFETCH(const QString, content);
        writeAtomically(run_.root / name.toStdString(), content.toStdString());
        for (const auto& [resume, preview] : {std::pair{false, false}, {true, false}, {false, true}}) {
            options_.resume = resume;
            options_.preview = preview;
            const QString error = captureError([&] { train(options_, {}); });
            QVERIFY2(error.contains(run_.root.c_str()) && error.contains("new or empty"), qPrintable(error));
            QCOMPARE(readText(run_.root / name.toStdString()), content.toStdString());
            QCOMPARE(std::ranges::distance(std::filesystem::directory_iterator(run_.root)), 1);
        }
    }

    void acceptsLauncherLogsAndStaleLock() {
        writeAtomically(run_.root / "slurm-4711.out", "loading modules");
        writeAtomically(run_.root / "tee.log", "");
        {
            const auto lock = lockRun(run_);
            std::filesystem::copy_file(run_.lockFile(), *temporaryDirectory_ / "lock");
        }
        const std::string lockText = readText(*temporaryDirectory_ / "lock");
        writeAtomically(run_.lockFile(), "2147483646" + lockText.substr(lockText.find('\n')));  // No such process.
        writeAtomically(run_.root / "output.txt", "job started\n");
        options_.preview = true;
        QStringList arguments;
        for (const std::string& argument : makeTrainArguments(options_)) arguments << argument.c_str();
        QProcess process;
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.setStandardOutputFile((run_.root / "output.txt").c_str(), QIODevice::Append);
        process.start(getProgramPath("deconvnet").c_str(), arguments);
        QVERIFY(process.waitForFinished(300'000));
        QVERIFY2(process.exitCode() == 0, readText(run_.root / "output.txt").c_str());
        QCOMPARE(readText(run_.root / "slurm-4711.out"), "loading modules");
    }

    void deletesOnlyFeatureCacheFiles() {
        options_.preview = true;
        train(options_, {});
        writeAtomically(run_.featuresDirectory() / "shapes.safetensors", "user data");
        options_.preview = false;
        QCOMPARE(train(options_, {}).state, RunState::finished);
        QCOMPARE(listFiles(run_.featuresDirectory()), std::vector<std::string>{"shapes.safetensors"});
    }

    void leavesRunUnchangedWhenResumeIsRejected() {
        train(options_, {});
        auto expected = readDirectory(run_.root);
        for (const char* names : {"background\ncat\ndog\n", "background\nblue\nred\n", "background\nred\nblue\nx\n"}) {
            writeAtomically(options_.dataset / "classes.txt", names);
            const QString error = captureError([&] { resumeRun(20); });
            QVERIFY2(error.contains("differ from the data set's") && error.contains("1=red, 2=blue"),
                     qPrintable(error));
            QVERIFY(readDirectory(run_.root) == expected);
        }
        writeBlockScenes(options_.dataset, 3);
        options_.preview = true;
        resumeRun();
        QVERIFY(readDirectory(run_.root) == expected);

        options_.preview = false;
        std::filesystem::remove(run_.checkpointFile());
        expected.erase("checkpoint.safetensors");
        QVERIFY(captureError([&] { resumeRun(); }).contains("checkpoint is missing"));
        QVERIFY(readDirectory(run_.root) == expected);
    }

    void rescoresBestModelAfterValidationSetChanges_data() {
        QTest::addColumn<QString>("change");
        for (const char* change : {"labels", "pixels", "images"}) QTest::newRow(change) << change;
    }

    void rescoresBestModelAfterValidationSetChanges() {
        QFETCH(const QString, change);
        const RunStatus original = train(options_, {});
        const std::string originalWeights = readBytes(run_.bestModelFile());
        changeDataset(change);
        const RunStatus rescored = resumeRun();
        verifyBestScore(rescored);
        QVERIFY(rescored.bestMeanIou < original.bestMeanIou.value() - 0.1);
        QVERIFY(readBytes(run_.bestModelFile()) == originalWeights);

        const RunStatus retrained = resumeRun(40);
        verifyBestScore(retrained);
        QVERIFY(retrained.bestStep > original.bestStep && retrained.bestMeanIou > rescored.bestMeanIou);
    }

    void reportsScoreOfModelNewerThanCheckpoint() {
        options_.steps = 1;
        train(options_, {});
        const std::string checkpoint = readBytes(run_.checkpointFile());
        const RunStatus laterStatus = resumeRun(12);
        QVERIFY(laterStatus.bestStep > 1);
        writeAtomically(run_.checkpointFile(), checkpoint);
        const RunStatus status = resumeRun(1);
        QCOMPARE(status.bestStep, laterStatus.bestStep);
        QCOMPARE(status.bestMeanIou, laterStatus.bestMeanIou);
    }

    void stopsTimeLimitedRunBeforeDiskIsFull() {
        options_.timeLimit = 100'000;
        // Enough for the weights, but not for an encoded image too.
        const auto queryFullDisk = [](const std::filesystem::path&) {
            return AvailableResources{oneTebibyte, 200'000};
        };
        QVERIFY(captureError([&] { train(options_, {}, queryFullDisk); }).contains("of disk"));
        QVERIFY(!exists(run_.featuresDirectory()));

        const auto queryFillingDisk = [this](const std::filesystem::path&) {
            return AvailableResources{
                oneTebibyte, exists(run_.featuresDirectory()) && !is_empty(run_.featuresDirectory()) ? 0 : oneTebibyte};
        };
        QVERIFY(captureError([&] { train(options_, {}, queryFillingDisk); }).contains("of disk"));
        QVERIFY(readRunStatus(run_).state == RunState::failed &&
                readRunStatus(run_).message.text().contains("of disk"));
        QVERIFY(!exists(run_.featuresDirectory()) && !exists(run_.bestModelFile()));
        QCOMPARE(train(options_, {}).state, RunState::finished);
    }

    void reportsCauseOfLockWriteFailure() {
        QString error;
        {
            rlimit original{};
            getrlimit(RLIMIT_FSIZE, &original);
            const auto handler = std::signal(SIGXFSZ, SIG_IGN);
            const auto restore = qScopeGuard([&] {
                setrlimit(RLIMIT_FSIZE, &original);
                static_cast<void>(std::signal(SIGXFSZ, handler));
            });
            const rlimit noSpace{0, original.rlim_max};
            setrlimit(RLIMIT_FSIZE, &noSpace);
            error = captureError([&] { train(options_, {}); });
        }
        QVERIFY2(error.contains(std::generic_category().message(EFBIG).c_str()), qPrintable(error));
        QVERIFY(is_empty(run_.root));
    }

    void storesNoAbsolutePath() {
        train(options_, {});
        for (const auto& [name, bytes] : readDirectory(run_.root)) QVERIFY2(!bytes.contains("alice"), name.c_str());
        writeAtomically(options_.dataset / "masks/0.png", "damaged");
        QVERIFY(captureError([&] { resumeRun(); }).contains("0.png"));
        QVERIFY(!readText(run_.statusFile()).contains("alice"));

        const auto home = *temporaryDirectory_ / "bob";
        std::filesystem::rename(*temporaryDirectory_ / "alice", home);
        TrainOptions expected = options_;
        expected.dataset = home / "data";
        expected.runDirectory = home / "run";
        expected.recipe = home / "recipe.json";
        QCOMPARE(resolveStoredArguments(readRunStatus({expected.runDirectory}).arguments, expected.runDirectory),
                 makeTrainArguments(expected));
    }
};

DN_TEST(RunSafetyTest);
#include "run_safety_test.moc"
