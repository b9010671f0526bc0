#include <ATen/Parallel.h>

#include <QScopeGuard>
#include <format>
#include <random>

#include "core/datasets/open_dataset.h"
#include "core/evaluation/confusion_matrix.h"
#include "core/inference/segment.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/runs/run_files.h"
#include "core/runs/run_score.h"
#include "core/training/augmentation/object_pasting.h"
#include "core/training/checkpoint.h"
#include "core/training/schedule.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Tests what the default recipe adds: streamed views, the held-out score, the refit, and ending by itself.
class DefaultRunTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;

    std::filesystem::path getDatasetPath() const { return *temporaryDirectory_ / "data"; }
    RunDirectory getRun(const std::string& name = "run") const { return {*temporaryDirectory_ / name}; }

    /// Returns the default recipe with small regions, which makes the steps of small images cheap.
    TrainOptions makeOptions(int steps, const std::string& name = "run") const {
        QString recipe = QString::fromStdString(readText(getBundledModelsDirectory() / "recipes/quick.json"));
        recipe.replace(R"("regionSide": 168)", R"("regionSide": 84, "tunesEnsemble": false)");
        writeAtomically(*temporaryDirectory_ / "recipe.json", recipe.toStdString());
        return {.dataset = getDatasetPath(),
                .runDirectory = getRun(name).root,
                .recipe = *temporaryDirectory_ / "recipe.json",
                .device = "cpu",
                .precision = Precision::fp32,
                .steps = steps};
    }

    /// Returns a block scene whose blue block is green, and of class 3.
    static std::pair<Image, LabelMap> makeRareScene(int seed) {
        auto [image, labels] = makeBlockScene(seed);
        for (auto [pixel, id] : std::views::zip(image.pixels(), labels.pixels())) {
            if (id != 2) continue;
            std::swap(pixel.g, pixel.b);
            id = 3;
        }
        return {image, labels};
    }

    void writeScene(const std::string& name, const std::pair<Image, LabelMap>& scene) const {
        writeImage(getDatasetPath() / "images" / name, scene.first);
        writeLabelMap(getDatasetPath() / "masks" / name, scene.second, {});
    }

    static LabelMap predictLabels(const std::filesystem::path& modelFile, const Image& image) {
        return segmentImage(*loadModel({modelFile.string(), "cpu", Precision::fp32}, {}),
                            std::make_shared<const Image>(image), {}, {});
    }

    /// Returns the steps of a default run whose validations all give each class the IoU `computeIou(step)`.
    static std::int64_t countScheduledSteps(const std::function<double(std::int64_t)>& computeIou,
                                            std::size_t imageCount) {
        const Recipe recipe = readRecipe({});
        const TrainingClock clock;
        TrainingState state;
        Schedule schedule(recipe, imageCount, clock, state);
        // Each step takes an hour, which must not shorten the run.
        for (; !schedule.isComplete(); schedule.advance(3600, 0), ++state.step) {
            const double iou = computeIou(state.step);
            if (schedule.consumeDueValidation()) schedule.recordValidation(iou, std::array{ClassScore{.iou = iou}});
        }
        return state.step;
    }

private Q_SLOTS:
    void init() { temporaryDirectory_ = std::make_unique<TemporaryDirectory>(); }

    void scheduleEndsEarlyOnlyAfterLearning() {
        const int stepCount = readRecipe({}).totalSteps();
        QCOMPARE(countScheduledSteps([](auto /*step*/) { return 0.3; }, 10), stepCount);
        QCOMPARE(countScheduledSteps([](auto step) { return 0.86 + step * 1e-4; }, 10), stepCount);
        QCOMPARE_LT(countScheduledSteps([](auto /*step*/) { return 0.95; }, 10), stepCount / 2);
        QCOMPARE(countScheduledSteps([](auto /*step*/) { return 0.3; }, 100'000), 2 * stepCount);
    }

    void learnsAndValidatesRareClassOfLargeDataset() {
        writeBlockScenes(getDatasetPath(), 200);
        writeAtomically(getDatasetPath() / "classes.txt", "background\nred\nblue\ngreen\n");
        for (const int seed : {17, 95, 160}) writeScene(std::format("{}.png", seed), makeRareScene(seed));
        const RunStatus status = train(makeOptions(60), {});
        const ClassScore rareScore = status.score.value().classes.at(3);
        QCOMPARE(rareScore.imageCount, 3);
        QCOMPARE_GT(rareScore.iou.value(), 0.6);
        const auto [image, labels] = makeRareScene(999);
        ConfusionMatrix confusion;
        confusion.add(labels, predictLabels(getRun().bestModelFile(), image));
        QCOMPARE_GT(confusion.iou(3).value(), 0.7);
    }

    void learnsTinyClassBesideLargeOne() {
        const auto makeScene = [](int seed) {
            std::mt19937 rng(seed);
            const auto sampleIndex = [&rng](int count) { return static_cast<int>(rng() % count); };
            LabelMap labels({224, 168});
            labels.paste(LabelMap({70, 60}, 1), {sampleIndex(60), sampleIndex(100)});
            labels.paste(LabelMap({6, 6}, 2), {140 + sampleIndex(70), sampleIndex(160)});
            Image image(labels.size());
            std::ranges::transform(labels.pixels(), image.pixels().begin(), [&](ClassId id) {
                const auto gray = static_cast<std::uint8_t>(std::array{110, 170, 40}.at(id) + sampleIndex(30));
                return Rgb{gray, gray, gray};
            });
            return std::pair{image, labels};
        };
        writeAtomically(getDatasetPath() / "classes.txt", "background\nplate\nspot\n");
        for (int seed = 0; seed < 5; ++seed) writeScene(std::format("{}.png", seed), makeScene(seed));
        train(makeOptions(200), {});
        const auto [image, labels] = makeScene(99);
        ConfusionMatrix confusion;
        confusion.add(labels, predictLabels(getRun().bestModelFile(), image));
        QCOMPARE_GT(confusion.iou(1).value(), 0.9);
        QCOMPARE_GT(confusion.iou(2).value(), 0.6);
    }

    void pastesOneClassAtTheTargetBrightness() {
        const auto makeTile = [](std::uint8_t gray) {
            return DecodedTile{Image({90, 40}, {gray, gray, gray}), {LabelMap({90, 40}), ObjectMap({90, 40})}};
        };
        const auto drawObject = [](DecodedTile& tile, ClassId classIndex, ObjectId id, int x) {
            tile.image.paste(Image({8, 8}, {40, 40, 40}), {x, 16});
            tile.labels.classes.paste(LabelMap({8, 8}, classIndex), {x, 16});
            tile.labels.objects.paste(ObjectMap({8, 8}, id), {x, 16});
        };
        DecodedTile source = makeTile(92);
        drawObject(source, 1, 1, 10);
        drawObject(source, 2, 2, 40);
        DecodedTile target = makeTile(192);
        drawObject(target, 1, 1, 70);
        pasteClass(source, 1, target);
        const std::vector<ObjectInfo> objects = listObjects(target.labels);
        QCOMPARE(objects.size(), 2U);
        QCOMPARE(objects.back().box, (Box{10, 16, 18, 24}));
        QCOMPARE(target.image.at(12, 20).r, 80);
        QCOMPARE(target.image.at(42, 20).r, 192);
    }

    void scoresOnlyWeightsThatHaveNotSeenTheHeldOutImages() {
        writeBlockScenes(getDatasetPath(), 8);
        const RunStatus status = train(makeOptions(12), {});
        QVERIFY(status.score.value().precedesRefit && !status.score->isFromRegions);
        QCOMPARE(readRunStatus(getRun()).score, status.score);
        QCOMPARE(findContinuationModel(getRun()), getRun().validatedModelFile());
        ConfusionMatrix confusion;
        for (const Sample& sample : openDataset(getDatasetPath(), "", {}).samples) {
            if (std::ranges::contains(status.validationImages, sample.name))
                confusion.add(sample.readLabels().classes,
                              predictLabels(getRun().validatedModelFile(), sample.readImage()));
        }
        QCOMPARE_LT(std::abs(computeForegroundIou(*status.score, status.classes).value() -
                             (confusion.iou(1).value() + confusion.iou(2).value()) / 2),
                    0.01);

        TrainOptions options = makeOptions(2, "continued");
        options.start = getRun().validatedModelFile().string();
        const RunStatus continued = train(options, {});
        QCOMPARE(continued.validationImages, status.validationImages);
        QCOMPARE_LT(std::abs(continued.startMeanIou.value() - status.bestMeanIou.value()), 0.01);

        options = makeOptions(2, "refitted");
        options.start = getRun().bestModelFile().string();
        const RunStatus refitted = train(options, {});
        QVERIFY(refitted.state == RunState::finished && !refitted.score && !refitted.bestMeanIou);
    }

    void refitLearnsFromLabelsAddedDuringTheRun() {
        writeBlockScenes(getDatasetPath(), 4);
        const Task task{.onProgress = [this](const Message& activity, auto /*done*/, auto /*total*/) {
            if (activity.text() == "Training" && !exists(getDatasetPath() / "masks/new.png"))
                writeScene("new.png", makeBlockScene(50));
        }};
        train(makeOptions(6), task);
        QCOMPARE(readTrainingHistory(getRun().bestModelFile()).value().imageHashes.size(), 5U);
    }

    void weightsDoNotDependOnThreadScheduling() {
        writeBlockScenes(getDatasetPath(), 4);
        const auto restore = qScopeGuard([threadCount = at::get_num_threads()] { at::set_num_threads(threadCount); });
        at::set_num_threads(2);
        for (const char* name : {"first", "second"}) train(makeOptions(6, name), {});
        QVERIFY(readBytes(getRun("first").bestModelFile()) == readBytes(getRun("second").bestModelFile()));
    }

    void namesClassesThatWereNotLearned() {
        const RunStatus status{
            .classes = makeClassTable({"background", "cell", "spot", "dust", "hair", "bubble", "unused"}),
            .validationImages = {"a.png", "b.png"},
            .score = RunScore{{{.iou = 0.99},
                               {.iou = 0.8, .objectF1 = 0.9},
                               {.imageCount = 4, .iou = 0, .confusedClass = 0},
                               {.iou = 0.1, .confusedClass = 1},
                               {.iou = 0.1, .confusedClass = 0, .isOverpredicted = true},
                               {.imageCount = 1},
                               {}}}};
        const RunScoreReport report = describeRunScore(status);
        QCOMPARE(report.summary.text(), "foreground mean IoU 0.250 on 2 held-out image(s)");
        QCOMPARE(report.classLines.front().text(), "cell: IoU 0.800, object F1 0.900");
        const std::array expectedAdvice{"'spot' was not learned: most of it is missed", "confused with 'cell'",
                                        "'hair' was not learned: it is predicted where", "'bubble' has no score",
                                        "'unused' was not learned: no image"};
        QCOMPARE(report.advice.size(), expectedAdvice.size());
        for (const auto& [advice, expected] : std::views::zip(report.advice, expectedAdvice))
            QVERIFY2(advice.text().contains(expected), advice.text().c_str());
        QVERIFY(!hasLearnedNothing(status));
    }
};

DN_TEST(DefaultRunTest);
#include "default_run_test.moc"
