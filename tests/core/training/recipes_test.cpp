#include "core/io/tensor_file.h"
#include "core/nn/load_model.h"
#include "core/nn/weights.h"
#include "core/platform/files.h"
#include "core/runs/recipe.h"
#include "core/runs/run_files.h"
#include "core/training/train.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

class RecipesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> temporaryDirectory_;

    RunDirectory getRun() const { return {*temporaryDirectory_ / "run"}; }

    TrainOptions makeOptions(const std::string& recipe) const {
        return {
            .dataset = *temporaryDirectory_ / "voc", .runDirectory = getRun().root, .recipe = recipe, .device = "cpu"};
    }

    TrainOptions makeOptionsWithRecipe(std::string_view text) const {
        writeAtomically(*temporaryDirectory_ / "recipe.json", text);
        return makeOptions((*temporaryDirectory_ / "recipe.json").string());
    }

private Q_SLOTS:
    void init() {
        temporaryDirectory_ = std::make_unique<TemporaryDirectory>();
        writeVocBlockScenes(*temporaryDirectory_ / "voc");
    }

    void bundledRecipesRunOneStepPerStage_data() {
        QTest::addColumn<QString>("name");
        for (const std::string& name : listRecipes()) QTest::newRow(name.c_str()) << name.c_str();
    }

    void bundledRecipesRunOneStepPerStage() {
        QFETCH(const QString, name);
        TrainOptions options = makeOptions(name.toStdString());
        const Recipe recipe = readRecipe(options);
        if (recipe.architecture == "deconvnet-vgg16") options.architecture = "deconvnet-compact";
        if (recipe.architecture == "fcn8s") options.architecture = "fcn8s-compact";
        options.steps = static_cast<int>(recipe.stages.size());
        options.batchSize = 2;
        const RunStatus status = train(options, {});
        QVERIFY(status.state == RunState::finished && status.bestMeanIou);

        const std::vector<MetricRow> rows = MetricsReader(getRun()).readNewRows().rows;
        for (const TrainingStage& stage : recipe.stages) {
            const auto isStageLossRow = [&stage](const MetricRow& row) {
                return row.stage == stage.name && row.loss > 0;
            };
            QVERIFY2(std::ranges::any_of(rows, isStageLossRow), stage.name.c_str());
            if (stage.boxOnlyImages > 0) QCOMPARE(listFiles(getRun().pseudoLabelsDirectory() / "masks").size(), 2U);
        }
        QCOMPARE(loadModel({getRun().bestModelFile().string()}, {})->info().classes.size(), 3U);
    }

    void resumingFinishedRunKeepsTunedSettings() {
        // With tuning disabled, the final validation behaves like an intermediate one.
        TrainOptions options = makeOptionsWithRecipe(
            R"({"architecture": "deconvnet-fast", "regionSide": 56, "tolerance": 1, "tunesEnsemble": false,
                "stages": [{"name": "only", "steps": 1, "regions": 1}]})");
        train(options, {});
        const std::string bytes = readBytes(getRun().bestModelFile());
        TensorFile tuned = parseTensorFile(bytes);
        QString fields = tuned.metadata.at("deconvnet").c_str();
        fields.replace(R"("boxWeight":0.5)", R"("boxWeight":0.25)")
            .replace(R"("crfHelps":true)", R"("crfHelps":false)")
            .replace(R"("promptTrust":0.0)", R"("promptTrust":1.0)");
        tuned.metadata["deconvnet"] = fields.toStdString();
        writeTensorFile(getRun().bestModelFile(), tuned);

        options.resume = true;
        options.steps = 2;
        QCOMPARE(train(options, {}).bestStep, 2);
        const ModelInfo info = readModelInfo(getRun().bestModelFile().string());
        QCOMPARE(info.boxWeight, 0.25F);
        QVERIFY(!info.benefitsFromCrf);
        QCOMPARE(info.promptGuidanceWeight, 1.0F);
    }

    void batchNormIsFixedInFrozenLayersAndAcceptsOneExample() {
        const RunStatus status =
            train(makeOptionsWithRecipe(
                      R"({"architecture": "deconvnet-compact", "start": "deconvnet-sample", "frozen": ["conv1_1."],
                "tunesEnsemble": false, "stages": [{"name": "only", "steps": 1, "objects": 1}]})"),
                  {});
        QCOMPARE(status.state, RunState::finished);
        const Weights before = readWeights(resolveModelPath("deconvnet-sample"));
        const Weights after = readWeights(getRun().bestModelFile());
        DN_COMPARE_TENSORS(after.at("conv1_1.mean"), before.at("conv1_1.mean"));
        DN_COMPARE_TENSORS(after.at("conv1_1.variance"), before.at("conv1_1.variance"));
        QVERIFY(!after.at("conv1_2.mean").equal(before.at("conv1_2.mean")));
    }
};

DN_TEST(RecipesTest);
#include "recipes_test.moc"
