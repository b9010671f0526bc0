#include <QtEndian>
#include <functional>

#include "core/inference/proposals/edge_boxes.h"
#include "core/io/image_file.h"
#include "core/io/tensor_file.h"
#include "core/nn/model_metadata.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/project/storage/project.h"
#include "core/runs/queue/run_request.h"
#include "core/runs/recipe.h"
#include "core/runs/run_files.h"
#include "core/training/train.h"
#include "tests/e2e/stored/fixtures.h"
#include "tests/support/capture_error.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Adds a deeply nested value to each kind of stored file. The JSON remains valid, so only the limit can reject it.
class NestingLimitTest : public QObject {
    Q_OBJECT

    std::unique_ptr<TemporaryDirectory> fixtureDirectory_;

    Project getProject() const { return Project(*fixtureDirectory_ / "project-1"); }
    RunDirectory getRun() const { return {getProject().runsDirectory() / "run-1"}; }

    /// Inserts a key with 100,000 nested arrays into the first object of `json`.
    static std::string insertNestedValue(std::string json) {
        constexpr std::size_t depth = 100'000;
        return json.insert(json.find('{') + 1, "\"nested\":" + std::string(depth, '[') + std::string(depth, ']') + ',');
    }

    static void insertIntoFile(const fs::path& file) { writeAtomically(file, insertNestedValue(readBytes(file))); }

    static void insertIntoMetadata(const fs::path& file, const std::string& key) {
        TensorFile contents = readTensorFile(file);
        std::string& json = contents.metadata.try_emplace(key, R"({"step": 8})").first->second;
        json = insertNestedValue(json);
        writeTensorFile(file, contents);
    }

    static void verifyRejected(const fs::path& file, const std::function<void()>& read) {
        const QString error = captureError(std::cref(read));
        const std::string expected = file.string() + ": JSON nesting exceeds the limit of 64 levels";
        QVERIFY2(error.contains(expected.c_str()), qPrintable(file.c_str() + (" gave: " + error)));
    }

    static void verifyJsonFileRejected(const fs::path& file, const std::function<void()>& read) {
        QCOMPARE(captureError(std::cref(read)), "");
        insertIntoFile(file);
        verifyRejected(file, read);
    }

private slots:
    void init() {
        fixtureDirectory_ = std::make_unique<TemporaryDirectory>();
        copyFixtures(getSourceDirectory() / "tests/e2e/stored/files", fixtureDirectory_->path());
    }

    void rejectsProjectSettings() {
        verifyJsonFileRejected(getProject().settingsFile(), [&] { getProject().readSettings(); });
    }

    void rejectsImageStatus() {
        verifyJsonFileRejected(getProject().dataDirectory() / "labels/a.png/status.json",
                               [&] { getProject().readAnnotation("a.png"); });
    }

    void rejectsPrediction() {
        verifyJsonFileRejected(getProject().dataDirectory() / "predictions/e.png/prediction.json",
                               [&] { getProject().readPrediction("e.png"); });
    }

    void rejectsRunStatus() {
        verifyJsonFileRejected(getRun().statusFile(), [&] { readRunStatus(getRun()); });
    }

    void rejectsRunRequest() {
        verifyJsonFileRejected(getRun().requestFile(), [&] { readRunRequest(getRun()); });
    }

    void rejectsRecipe() {
        const fs::path file = *fixtureDirectory_ / "recipe.json";
        verifyJsonFileRejected(file, [&] { readRecipe({.recipe = file}); });
    }

    void rejectsCachedProposals() {
        const Image image = readImage(getProject().imageFile("a.png"));
        const fs::path directory = getRun().proposalsDirectory();
        const auto loadProposals = [&] { return loadOrComputeEdgeBoxes(image, 3, {}, directory); };
        QVERIFY(!loadProposals().empty());
        verifyJsonFileRejected(directory / listFiles(directory).at(0), loadProposals);
    }

    void skipsMetricRow() {
        const std::size_t rowCount = MetricsReader(getRun()).readNewRows().rows.size();
        insertIntoFile(getRun().metricsFile());
        QCOMPARE(MetricsReader(getRun()).readNewRows().rows.size(), rowCount - 1);
    }

    void rejectsTensorFileHeader() {
        const std::string header = insertNestedValue(R"({"__metadata__": {}})");
        std::string lengthPrefix(8, '\0');
        qToLittleEndian<quint64>(header.size(), lengthPrefix.data());
        const fs::path file = *fixtureDirectory_ / "header.safetensors";
        writeAtomically(file, lengthPrefix + header);
        verifyRejected(file, [&] { readTensorFile(file); });
    }

    void rejectsModelMetadata() {
        const fs::path file = *fixtureDirectory_ / "weights-2.safetensors";
        insertIntoMetadata(file, "deconvnet");
        verifyRejected(file, [&] { parseModelMetadata(readTensorFile(file).metadata, file); });
    }

    void rejectsTrainingMetadata_data() {
        QTest::addColumn<QString>("fileName");
        QTest::addColumn<QString>("key");
        QTest::newRow("training state") << "checkpoint.safetensors" << "position";
        QTest::newRow("model score") << "best.safetensors" << "score";
    }

    void rejectsTrainingMetadata() {
        DN_NEEDS(getUserModelsDirectory() / "dinov2-small.safetensors");
        QFETCH(const QString, fileName);
        QFETCH(const QString, key);
        const fs::path file = getRun().root / fileName.toStdString();
        insertIntoMetadata(file, key.toStdString());
        const TrainOptions options{.dataset = getProject().directory(),
                                   .runDirectory = getRun().root,
                                   .recipe = *fixtureDirectory_ / "recipe.json",
                                   .device = "cpu",
                                   .resume = true};
        verifyRejected(file, [&] { train(options, {}); });
    }
};

DN_TEST(NestingLimitTest);
#include "nesting_limit_test.moc"
