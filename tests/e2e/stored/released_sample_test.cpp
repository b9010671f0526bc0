#include "core/inference/tiled_inference.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/project.h"
#include "core/runs/queue/run_request.h"
#include "core/runs/run_files.h"
#include "core/training/train.h"
#include "tests/e2e/stored/fixtures.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;

/// Compatibility with a real project, run and model written by commit faad860, in released/ next to the public test
/// data.
class ReleasedSampleTest : public QObject {
    Q_OBJECT

    static constexpr std::array imageNames{"07fb37aa.png", "1c8b905c.png", "3ebd2ab3.png"};
    static constexpr double releasedMeanIou = 0.9567360324694598;

    std::unique_ptr<TemporaryDirectory> fixtureDirectory_;
    const ClassTable classes_{{0, "background", {0, 0, 0}}, {1, "nucleus", {128, 0, 0}}};

private slots:
    void init() {
        const auto source = getPublicDataPath("../released/faad860");
        DN_NEEDS(source);
        fixtureDirectory_ = std::make_unique<TemporaryDirectory>();
        copyFixtures(source, fixtureDirectory_->path());
    }

    void readsProject() {
        const Project project(*fixtureDirectory_ / "project");
        const ProjectSettings settings = project.readSettings();
        QCOMPARE(settings.classes, classes_);
        for (const char* name : imageNames) {
            const Labels labels = finalizeLabels(project.readAnnotation(name), settings);
            QCOMPARE(labels.classes, readLabelMap(*fixtureDirectory_ / "expected/labels/masks" / name));
            QCOMPARE(labels.objects, readObjectMap(*fixtureDirectory_ / "expected/labels/objects" / name));
        }
    }

    void readsRun() {
        const RunDirectory run{*fixtureDirectory_ / "run"};
        const RunStatus status = readRunStatus(run);
        QCOMPARE(status.state, RunState::finished);
        QCOMPARE(status.classes, classes_);
        QCOMPARE(status.bestMeanIou.value(), releasedMeanIou);
        QCOMPARE(MetricsReader(run).readNewRows().rows.size(), 51U);
        QCOMPARE(readRunRequest(run).dataset, *fixtureDirectory_ / "project");
    }

    void predictsSameLabelsAndObjects() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        const auto model = loadModel({*fixtureDirectory_ / "run/best.safetensors", "cpu", Precision::fp32}, {});
        for (const char* name : imageNames) {
            const auto image = std::make_shared<const Image>(readImage(*fixtureDirectory_ / "project" / name));
            const Labels labels = segmentTiles({*model}, image, {.objects = true}, {}).labels;
            QCOMPARE_GT(
                computeAgreement(labels.classes, readLabelMap(*fixtureDirectory_ / "expected/predicted" / name)),
                0.998);
            const ObjectMap objects = readObjectMap(*fixtureDirectory_ / "expected/predicted_objects" / name);
            QCOMPARE_LE(std::abs(std::ranges::max(labels.objects.pixels()) - std::ranges::max(objects.pixels())), 1);
        }
    }

    void resumesRun() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        const RunDirectory run{*fixtureDirectory_ / "run"};
        const std::string weights = readBytes(run.bestModelFile());
        TrainOptions options{.dataset = *fixtureDirectory_ / "project",
                             .runDirectory = run.root,
                             .device = "cpu",
                             .steps = 60,
                             .resume = true};
        QCOMPARE_LT(std::abs(train(options, {}).bestMeanIou.value() - releasedMeanIou), 0.002);
        QVERIFY(readBytes(run.bestModelFile()) == weights);

        options.steps = 61;
        const RunStatus status = train(options, {});
        QCOMPARE(status.bestStep, 61);
        QCOMPARE_GT(status.bestMeanIou.value(), 0.93);
    }
};

DN_TEST(ReleasedSampleTest);
#include "released_sample_test.moc"
