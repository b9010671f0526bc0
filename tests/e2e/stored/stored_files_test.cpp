#include <cstring>

#include "core/inference/segment.h"
#include "core/io/image_file.h"
#include "core/io/tensor_file.h"
#include "core/nn/load_model.h"
#include "core/nn/model_metadata.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/project/storage/project.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/recipe.h"
#include "core/runs/run_files.h"
#include "core/runs/stored_arguments.h"
#include "core/training/train.h"
#include "tests/e2e/stored/fixtures.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// See README.md for how the fixture files were generated.
class StoredFilesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> fixtureDirectory_;
    const ClassTable classes_{
        {0, "background", {1, 2, 3}}, {1, "red", {200, 10, 20}}, {7, "蓝色 block", {30, 40, 250}}};
    const DecodeOptions decodeOptions_{TiffPageMode::channels, {{100, 900}, {0, 4095}}};

    RunDirectory getRun() const { return {*fixtureDirectory_ / "project-1/.deconvnet/runs/run-1"}; }

    static Labels makeBlockLabels(int shift, ClassId fillId) {
        Labels labels{LabelMap({56, 42}, fillId), ObjectMap({56, 42})};
        labels.classes.paste(LabelMap({18, 16}, 1), {4 + shift, 4});
        labels.objects.paste(ObjectMap({18, 16}, 1), {4 + shift, 4});
        labels.classes.paste(LabelMap({18, 16}, 7), {32, 20 - shift});
        labels.objects.paste(ObjectMap({18, 16}, 300), {32, 20 - shift});
        return labels;
    }

    static std::vector<float> readClassWeights(const std::filesystem::path& file) {
        const TensorFile contents = readTensorFile(file);
        const std::string_view bytes = contents.tensors.at("classes.weight").bytes;
        std::vector<float> values(bytes.size() / sizeof(float));
        std::memcpy(values.data(), bytes.data(), bytes.size());
        return values;
    }

    static double computeWeightDistance(const std::filesystem::path& first, const std::filesystem::path& second) {
        const std::vector<float> a = readClassWeights(first);
        const std::vector<float> b = readClassWeights(second);
        double sum = 0;
        for (std::size_t index = 0; index < a.size(); ++index) sum += std::abs(a[index] - b.at(index));
        return sum;
    }

private slots:
    void init() {
        fixtureDirectory_ = std::make_unique<TemporaryDirectory>();
        copyFixtures(getSourceDirectory() / "tests/e2e/stored/files", fixtureDirectory_->path());
    }

    void readsProjectVersion1() {
        const Project project(*fixtureDirectory_ / "project-1");
        const ProjectSettings expected{
            .classes = classes_,
            .retired = {{{3, "merged", {4, 5, 6}}, 1, false}, {{4, "deleted", {7, 8, 9}}, unpaintedId, true}},
            .hidden = {7},
            .locked = {1},
            .model = "/tmp/example/weights-2.safetensors",
            .classMapping = {{"car", 7}, {"sky", unpaintedId}}};
        QCOMPARE(project.readSettings(), expected);
        QCOMPARE(project.readRecords({}).size(), 5U);
        for (const auto& [name, shift] : {std::pair{"a.png", 0}, {"b.png", 2}, {"sub/c.png", 4}})
            QCOMPARE(project.readAnnotation(name),
                     (Annotation{ImageStatus::approved, makeLabelLayers(makeBlockLabels(shift, unpaintedId))}));

        Labels partial = makeBlockLabels(6, unpaintedId);
        partial.classes.paste(LabelMap({3, 2}, 3), {0, 38});
        partial.classes.paste(LabelMap({2, 2}, ignoreId), {10, 38});
        QCOMPARE(project.readAnnotation("d.png"), (Annotation{ImageStatus::inProgress, makeLabelLayers(partial)}));

        QCOMPARE(project.readRecord("e.png").status, ImageStatus::predicted);
        const StoredPrediction prediction = project.readPrediction("e.png").value();
        QCOMPARE(prediction.labels, makeBlockLabels(8, 0));
        QCOMPARE(prediction.classes,
                 (ClassTable{{0, "background", {0, 0, 0}}, {1, "car", {9, 8, 7}}, {7, "sky", {6, 5, 4}}}));
        QCOMPARE(prediction.scores.model, "first-model");
        QCOMPARE(prediction.scores.uncertainty, 0.25);
        QCOMPARE(prediction.scores.disagreement, 0.75);
        QCOMPARE(prediction.scores.region, (Box{1, 2, 30, 40}));

        project.writeSettings(expected);
        QCOMPARE(project.readSettings(), expected);
    }

    void readsProjectVersion2() {
        const Project project(*fixtureDirectory_ / "project-2");
        QCOMPARE(project.readSettings(),
                 (ProjectSettings{.classes = classes_, .model = "fcn8s-sample", .decodeOptions = decodeOptions_}));
        const Annotation annotation = project.readAnnotation("a.png");
        QCOMPARE(annotation.status, ImageStatus::inProgress);
        QCOMPARE(flattenLayers(annotation.layers), makeBlockLabels(0, unpaintedId));
        QCOMPARE(annotation.approvedBoxes, (std::vector<Box>{{0, 0, 28, 21}, {30, 18, 56, 42}}));
        QCOMPARE(annotation.layers.objects.findById(300)->geometry,
                 (Geometry{GeometryKind::polyline, {{{33.25, 21}, {40, 30.5}, {48, 22}}}, 2.5}));
    }

    void readsProjectVersion3() {
        const Project project(*fixtureDirectory_ / "project-3");
        QVERIFY(project.readSettings().allowsOverlap);
        QCOMPARE(project.readSettings().attributes.at(1).size(), 3U);
        std::filesystem::rename(project.imageFile("a.png"), project.imageFile("renamed.png"));
        const ObjectList objects = project.readAnnotation("renamed.png").layers.objects;
        QCOMPARE(objects.size(), 3U);
        const ObjectRecord& polygon = *objects.findById(1);
        QCOMPARE(polygon.geometry, (Geometry{GeometryKind::polygon, {{{10.25, 10}, {20, 10}, {20, 20}, {10.25, 20}}}}));
        QCOMPARE(polygon.region, boxToRegion({10, 10, 20, 20}));
        QCOMPARE(polygon.attributes, (Attributes{{"age", 2.5}, {"note", "red"}, {"parked", true}}));
        QVERIFY(polygon.hasSourceGeometry && polygon.source.text.contains("9007199254740993"));
        const ObjectRecord& crowd = *objects.findById(2);
        QVERIFY(crowd.isCrowd && crowd.classId == 7 && isBeneath(crowd, polygon));
        QCOMPARE(crowd.region, boxToRegion({0, 0, 30, 42}));
        QCOMPARE(objects.findById(3)->geometry, makeBoxGeometry({40, 5}, {50.5, 13}));
    }

    void readsWeightsMetadata_data() {
        QTest::addColumn<int>("version");
        QTest::newRow("1") << 1;
        QTest::newRow("2") << 2;
    }

    void readsWeightsMetadata() {
        QFETCH(const int, version);
        const auto file = *fixtureDirectory_ / ("weights-" + std::to_string(version) + ".safetensors");
        const ModelMetadata metadata = parseModelMetadata(readTensorFile(file).metadata, file);
        QCOMPARE(metadata.architecture, "linear-head");
        QCOMPARE(metadata.classes, classes_);
        QVERIFY(metadata.preprocessing.bgr);
        QCOMPARE(metadata.preprocessing.mean, (std::array<float, 3>{120, 110, 100}));
        QCOMPARE(metadata.preprocessing.deviation, (std::array<float, 3>{60, 59, 58}));
        QCOMPARE(metadata.workingPixels, 50'000);
        QCOMPARE(metadata.boxWeight, 0.25F);
        QVERIFY(!metadata.crfHelps);
        // Version 1 lacks the remaining fields, and must keep the values that it implied.
        QCOMPARE(metadata.scale.zoom, version == 2 ? 2 : 0);
        QCOMPARE(metadata.scale.overlap, version == 2 ? 42 : 56);
        QCOMPARE(metadata.scale.minObjectArea, version == 2 ? 9 : 200);
        QCOMPARE(metadata.separatesObjects, version == 1);
        QCOMPARE(metadata.promptTrust, version == 2 ? 0.75F : 0.0F);
        QCOMPARE(metadata.decodeOptions, version == 2 ? decodeOptions_ : DecodeOptions());
    }

    void predictionsMatchReleasedVersion_data() { readsWeightsMetadata_data(); }

    void predictionsMatchReleasedVersion() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        QFETCH(const int, version);
        const std::string name = "weights-" + std::to_string(version);
        const auto model = loadModel({*fixtureDirectory_ / (name + ".safetensors"), "cpu", Precision::fp32}, {});
        const auto image = std::make_shared<const Image>(readImage(*fixtureDirectory_ / "project-1/e.png"));
        const LabelMap expected = readLabelMap(*fixtureDirectory_ / "expected" / (name + ".png"));
        QCOMPARE_GT(computeAgreement(segmentImage(*model, image, {}, {}), expected), 0.995);
    }

    void readsRecipeVersion1() {
        const Recipe recipe = readRecipe({.recipe = *fixtureDirectory_ / "all-fields.json"});
        QCOMPARE(std::tie(recipe.architecture, recipe.start, recipe.optimizer),
                 std::tuple("deconvnet-fine", "deconvnet-fast", OptimizerKind::muon));
        QCOMPARE(recipe.frozen, (std::vector<std::string>{"object.", "box."}));
        QCOMPARE(std::tie(recipe.timeLimit, recipe.momentum, recipe.weightDecay, recipe.iouLossWeight),
                 std::tuple(90.0, 0.8, 0.05, 0.5));
        QCOMPARE(std::tie(recipe.balance, recipe.randomProposalFraction, recipe.validationFraction, recipe.tolerance),
                 std::tuple(0.4, 0.3, 0.2, 0.03));
        QCOMPARE(std::tie(recipe.microBatchSize, recipe.regionSide, recipe.validations), std::tuple(4, 112, 7));
        QVERIFY(recipe.selectScaleFromLabels && !recipe.objectClasses && recipe.edgeBoxes &&
                !recipe.shouldTuneEnsemble && recipe.shouldStoreFp16);
        QCOMPARE(recipe.views.size(), 2U);
        QVERIFY(recipe.views[0].scale == 0.5 && !recipe.views[0].mirrored && recipe.views[1].scale == 2 &&
                recipe.views[1].mirrored);
        QCOMPARE(std::tie(recipe.augmentation.cropFraction, recipe.augmentation.rotationProbability,
                          recipe.augmentation.colorJitter),
                 std::tuple(0.9, 0.25, 0.15));

        QCOMPARE(recipe.stages.size(), 1U);
        const TrainingStage& stage = recipe.stages.front();
        QCOMPARE(stage.name, "first");
        QCOMPARE(stage.frozen, std::vector<std::string>{"detail."});
        QCOMPARE(std::tie(stage.steps, stage.objects, stage.proposals, stage.regions, stage.layouts),
                 std::tuple(11, 1, 2, 3, 4));
        QCOMPARE(std::tie(stage.clickRounds, stage.boxOnlyImages, stage.patience), std::tuple(5, 6, 8));
        QCOMPARE(std::tie(stage.learningRate, stage.warmUp, stage.decayStart, stage.dropInterval),
                 std::tuple(0.008, 0.1, 0.6, 0.45));
    }

    void readsRunVersion1() {
        const RunDirectory run = getRun();
        QCOMPARE(listRuns(run.root.parent_path()).size(), 1U);
        const RunStatus status = readRunStatus(run);
        QCOMPARE(status.state, RunState::stopped);
        QCOMPARE(status.classes, classes_);
        QCOMPARE(status.validationImages, std::vector<std::string>{"b.png"});
        QCOMPARE(status.progress, 0.75);
        QCOMPARE(status.bestStep, 8);
        QCOMPARE(status.bestMeanIou.value(), 0.5608079017906563);
        QVERIFY(!status.startMeanIou);

        // The stored paths are absolute, and the run has moved since.
        const std::vector<std::string> flags{
            "--recipe", *fixtureDirectory_ / "recipe.json", "--device", "cpu", "--precision", "fp32", "--seed", "5"};
        const auto fromStatus = RunRequest::fromArguments(resolveStoredArguments(status.arguments, run.root)).value();
        for (const RunRequest& request : {readRunRequest(run), fromStatus}) {
            QCOMPARE(request.dataset, *fixtureDirectory_ / "project-1");
            QCOMPARE(request.flags, flags);
        }
        requeueRun(run);
        QVERIFY(!readText(run.requestFile()).contains("/tmp"));
        QCOMPARE(readRunRequest(run).flags, flags);
    }

    void readsMetrics() {
        const std::vector<MetricRow> rows = MetricsReader(getRun()).readNewRows().rows;
        QCOMPARE(rows.size(), 6U);
        const MetricRow& training = rows[5];
        QCOMPARE(std::tie(training.step, training.stage, training.seconds, training.isBest),
                 std::tuple(12, "regions", 1.018138424, false));
        QCOMPARE(training.loss.value(), 0.23674093186855316);
        QCOMPARE(training.learningRate.value(), 0.00125);
        QCOMPARE(training.examplesPerSecond.value(), 1182.299848089249);
        const MetricRow& validation = rows[4];
        QVERIFY(validation.step == 8 && validation.isBest && !validation.loss);
        QCOMPARE(validation.meanIou.value(), 0.5608079017906563);
        QCOMPARE(validation.classIou,
                 (std::vector<std::optional<double>>{0.8388045075943165, 0.7937853107344632, 0.04983388704318937}));
        QCOMPARE(validation.confusion.size(), 8U);
        const ConfusionCount& count = validation.confusion[6];
        QCOMPARE(std::tie(count.imageIndex, count.trueClass, count.predictedClass, count.pixelCount),
                 std::tuple(0, 2, 1, 15));
    }

    void resumesCheckpointVersion1() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        const RunDirectory run = getRun();
        const auto expected = *fixtureDirectory_ / "expected/resumed.safetensors";
        const double initialDistance = computeWeightDistance(run.checkpointFile(), expected);
        const RunStatus status = train({.dataset = *fixtureDirectory_ / "project-1",
                                        .runDirectory = run.root,
                                        .recipe = *fixtureDirectory_ / "recipe.json",
                                        .device = "cpu",
                                        .precision = Precision::fp32,
                                        .seed = 5,
                                        .resume = true},
                                       {});
        QCOMPARE(status.state, RunState::finished);
        QCOMPARE(status.bestStep, 16);
        QCOMPARE_LT(std::abs(status.bestMeanIou.value() - 0.5318), 0.005);
        // The last four steps depend on the stored weights, optimizer state and schedule position.
        QCOMPARE_LT(computeWeightDistance(run.bestModelFile(), expected), 0.02 * initialDistance);
        const std::vector<MetricRow> rows = MetricsReader(run).readNewRows().rows;
        QCOMPARE(rows.at(5).seconds, 1.018138424);
        QVERIFY(std::ranges::is_sorted(rows, {}, &MetricRow::step) &&
                std::ranges::is_sorted(rows, {}, &MetricRow::seconds));
    }
};

DN_TEST(StoredFilesTest);
#include "stored_files_test.moc"
