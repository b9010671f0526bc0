#include "core/runs/run_files.h"

#include "core/platform/files.h"
#include "core/runs/recipe.h"
#include "core/training/data/splits.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

class RunFilesTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void takesOverStaleLockFromAnotherHost() {
        const TemporaryDirectory temporaryDirectory;
        const RunDirectory run{temporaryDirectory.path()};
        const auto backdateFile = [](const std::filesystem::path& file) {
            std::filesystem::last_write_time(file, std::filesystem::last_write_time(file) - std::chrono::minutes(5));
        };
        writeRunStatus(run, {});
        writeAtomically(run.lockFile(), "4242\ndeconvnet\nanother-node\nanother-machine-id\nanother-boot\n");
        backdateFile(run.lockFile());
        QVERIFY(captureError([&] { lockRun(run); }).contains("another trainer"));

        backdateFile(run.statusFile());
        const auto lock = lockRun(run);
        backdateFile(run.lockFile());
        QVERIFY2(captureError([&] { lockRun(run); }).contains("another trainer"), "a live trainer may be silent, too");
    }

    void readsMetricsIncrementallyAcrossResume() {
        const TemporaryDirectory temporaryDirectory;
        const RunDirectory run{temporaryDirectory.path()};
        MetricsReader reader(run);
        QVERIFY(reader.readNewRows().rows.empty());
        {
            MetricsWriter writer(run, std::nullopt);
            writer.append({.step = 1, .loss = 0.5});
            writer.append({.step = 2,
                           .meanIou = 0.25,
                           .classIou = {0.25, std::nullopt},
                           .confusion = {{0, 1, 0, 7}},
                           .isBest = true});
            writer.append({.step = 3, .seconds = 3, .loss = 0.4});
        }
        std::ofstream(run.metricsFile(), std::ios::app) << "{\"step\": 4, ";
        const auto rows = reader.readNewRows().rows;
        QCOMPARE(rows.size(), 3U);
        QVERIFY(rows[1].isBest && !rows[1].loss && !rows[1].classIou[1] && rows[1].confusion[0].pixelCount == 7);

        MetricsWriter resumedWriter(run, 2);
        resumedWriter.append({.step = 3, .seconds = 9, .loss = 0.3});
        const auto update = reader.readNewRows();
        QVERIFY(update.wasTruncated);
        QCOMPARE(update.rows.size(), 3U);
        QCOMPARE(update.rows.back().loss, 0.3);
        QVERIFY(reader.readNewRows().rows.empty());
    }

    void paperRecipeMatchesPublishedSchedule() {
        const Recipe recipe = readRecipe({.recipe = "paper"});
        const auto computeLearningRate = [&recipe](int stage, double step) {
            return recipe.stages[stage].computeLearningRate(step / recipe.stages[stage].steps);
        };
        QCOMPARE(recipe.totalSteps(), 60'000);
        QCOMPARE(computeLearningRate(0, 8999), 0.01);
        QCOMPARE(computeLearningRate(0, 9000), 0.001);
        QCOMPARE(computeLearningRate(0, 18'000), 0.0001);
        QCOMPARE(computeLearningRate(1, 0), 0.01);
        QCOMPARE(computeLearningRate(1, 30'000), 0.00001);
    }

    void optionsOverrideRecipeValues() {
        const Recipe recipe =
            readRecipe({.recipe = "paper", .stages = "proposals", .steps = 7, .batchSize = 8, .learningRate = 0.5});
        QCOMPARE(recipe.stages.size(), 1U);
        QVERIFY(recipe.totalSteps() == 7 && recipe.stages[0].proposals == 8 && recipe.stages[0].learningRate == 0.5);
        QVERIFY(readRecipe({}).endsWhenLearned && readRecipe({}).timeLimit == 0);
        QVERIFY(!readRecipe({.steps = 5}).endsWhenLearned && !readRecipe({.timeLimit = 5}).endsWhenLearned);
        QCOMPARE(readRecipe({.steps = 1}).totalSteps(), 1);
    }

    void reportsInvalidRecipeField() {
        const TemporaryDirectory temporaryDirectory;
        const auto captureRecipeError = [&](const char* text) {
            writeAtomically(temporaryDirectory / "r.json", text);
            return captureError([&] { readRecipe({.recipe = temporaryDirectory / "r.json"}); });
        };
        QVERIFY(captureRecipeError(R"({"stages": [{"name": "a", "stesp": 3}]})")
                    .contains("unknown field 'stages/0/stesp'"));
        QVERIFY(captureRecipeError(R"({"stages": [{"name": "a", "steps": 0}]})").contains("'steps' is 0"));
        QVERIFY(captureRecipeError(R"({"version": 2})").contains("version 2"));
        QVERIFY(captureRecipeError("{").contains("r.json"));
        QVERIFY(captureError([] { readRecipe({.stages = "third"}); }).contains("no stage 'third'"));
    }

    void validationSplitIsExcludedFromTrainingWithoutTrainSplit() {
        const TemporaryDirectory directory;
        writeBlockScenes(directory / "data/batch", 3);
        writeBlockScenes(directory / "data/val", 2);
        const DatasetSplits splits = openSplits(
            {.dataset = directory / "data", .runDirectory = directory / "run", .validationSplit = "val"}, {}, {}, {});
        QCOMPARE(splits.holdOut.validation.size(), 2U);
        QCOMPARE(splits.holdOut.training.size(), 3U);
    }
};

DN_TEST(RunFilesTest);
#include "run_files_test.moc"
