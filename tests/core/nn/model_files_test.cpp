#include <QJsonDocument>
#include <QJsonObject>
#include <random>

#include "core/io/caffe_file.h"
#include "core/io/image_file.h"
#include "core/io/tensor_file.h"
#include "core/nn/load_model.h"
#include "core/nn/tensors.h"
#include "core/platform/files.h"
#include "core/training/import/import_model.h"
#include "tests/support/capture_error.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"
#include "tests/support/tensors/compare_tensors.h"

using namespace dn;
using namespace dn::test;

class ModelFilesTest : public QObject {
    Q_OBJECT

    TemporaryDirectory temporaryDirectory_;

    /// Applies `edit` to a copy of the default model's file, and returns the error from loading it.
    QString captureErrorAfterEdit(const std::function<void(TensorFile&)>& edit) const {
        TensorFile contents = readTensorFile(readModelInfo(defaultModelName).file);
        edit(contents);
        writeTensorFile(temporaryDirectory_ / "changed.safetensors", contents);
        return captureLoadError(temporaryDirectory_ / "changed.safetensors");
    }

    static QString captureLoadError(const std::filesystem::path& file) {
        const QString message = captureError([&] { loadModel({file.string()}, {}); });
        return message.startsWith(file.c_str()) ? message : QString();
    }

    static auto makeMetadataReplacer(const std::string& oldText, const std::string& newText) {
        return [=](TensorFile& file) {
            std::string& text = file.metadata.at("deconvnet");
            text.replace(text.find(oldText), oldText.size(), newText);
        };
    }

    /// Returns the scores for the whole of a 224×224 image.
    static ScoreMap computeImportedScores(const std::filesystem::path& file, const std::filesystem::path& imageFile) {
        const auto image = std::make_shared<const Image>(readImage(imageFile));
        const auto model = loadModel({file.string(), "cpu", Precision::fp32}, {});
        const auto encoding = model->encode(image, image->bounds(), {});
        if (model->info().canScoreImage) return encoding->imageScorer->scoreImage();
        const std::array boxes{Box{19, 19, 206, 206}};
        return encoding->boxScorer->scoreBoxes(boxes, {}).front().scores;
    }

private Q_SLOTS:
    void loadsVersion1WeightsWithCompatibleDefaults() {
        TensorFile contents = readTensorFile(readModelInfo(defaultModelName).file);
        QJsonObject fields = QJsonDocument::fromJson(contents.metadata.at("deconvnet").c_str()).object();
        for (const char* version2Key : {"reading", "scale", "separatesObjects", "promptTrust"})
            fields.remove(version2Key);
        fields["version"] = 1;
        fields["boxWeight"] = 0.25;
        contents.metadata["deconvnet"] = QJsonDocument(fields).toJson().toStdString();
        writeTensorFile(temporaryDirectory_ / "first.safetensors", contents);
        const ModelInfo info = loadModel({(temporaryDirectory_ / "first.safetensors").string()}, {})->info();
        QCOMPARE(info.classes, getVocClasses());
        QCOMPARE(info.boxWeight, 0.25F);
        QCOMPARE(info.scale.zoom, 0);
        QCOMPARE(info.promptGuidanceWeight, 0);
    }

    void reportsPathAndCauseForInvalidWeightFiles() {
        const std::string validBytes = readBytes(readModelInfo(defaultModelName).file);
        const auto captureErrorForBytes = [&](std::string_view bytes) {
            writeAtomically(temporaryDirectory_ / "bad.safetensors", bytes);
            return captureLoadError(temporaryDirectory_ / "bad.safetensors");
        };
        QVERIFY(captureErrorForBytes(validBytes.substr(0, validBytes.size() / 2)).contains("truncated"));
        QVERIFY(captureErrorForBytes(validBytes.substr(0, 100)).contains("truncated"));
        QVERIFY(captureErrorForBytes("").contains("empty"));
        QVERIFY(captureErrorForBytes("<html>Not found</html>").contains("not a safetensors file"));
        QVERIFY(captureLoadError(temporaryDirectory_ / "absent.safetensors").contains("no such file or model"));

        QVERIFY(captureErrorAfterEdit([](TensorFile& file) {
                    file.metadata.clear();
                }).contains("not a DeconvNet Workbench model"));
        QVERIFY(captureErrorAfterEdit([](TensorFile& file) {
                    file.tensors.erase("tokenMean");
                }).contains("'tokenMean' is missing"));
        QVERIFY(captureErrorAfterEdit([](TensorFile& file) {
                    file.tensors["tokenMean"].shape = {2, 576};
                }).contains("has shape 2x576; expected 1152"));
        const std::string nanBytes(std::size_t{1152} * 4, '\xFF');
        QVERIFY(captureErrorAfterEdit([&](TensorFile& file) {
                    file.tensors["tokenMean"].bytes = nanBytes;
                }).contains("not finite"));
        QVERIFY(captureErrorAfterEdit(makeMetadataReplacer("\"version\":2", "\"version\":4")).contains("version 4"));
        QVERIFY(captureErrorAfterEdit(makeMetadataReplacer("deconvnet-fast", "unet"))
                    .contains("unknown architecture 'unet'"));
        QVERIFY(
            captureErrorAfterEdit(makeMetadataReplacer("deconvnet-fast", "fcn8s-compact")).contains("do not match"));
    }

    void reportsUnavailableOrUnknownDevice() {
        QVERIFY(captureError([] { loadModel({.device = "cuda:63"}, {}); }).contains("'cuda:63' is not available"));
        QVERIFY(captureError([] { loadModel({.device = "tpu"}, {}); }).contains("unknown device 'tpu'"));
    }

    void importedCaffeModelsMatchReferenceScores_data() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"deconvnet", "fcn-old", "fcn-new"}) QTest::newRow(kind) << kind;
    }

    void importedCaffeModelsMatchReferenceScores() {
        DN_NEEDS_ORACLE();
        QFETCH(const QString, kind);
        const TemporaryDirectory directory;
        DN_RUN_ORACLE("write_caffemodel.py", kind, directory.path().c_str());
        importModel({directory / "net.caffemodel", directory / "net.safetensors"}, {});
        QCOMPARE(readModelInfo(directory / "net.safetensors").classes, getVocClasses());

        // With workingPixels equal to the image's area (224²), both implementations get the same input.
        TensorFile contents = readTensorFile(directory / "net.safetensors");
        makeMetadataReplacer("190000", "50176")(contents);
        writeTensorFile(directory / "exact.safetensors", contents);
        const Tensor actual = toTensor(computeImportedScores(directory / "exact.safetensors", directory / "image.png"));
        std::string expectedBytes = readBytes(directory / "scores.f32");
        QCOMPARE(actual.nbytes(), expectedBytes.size());
        DN_COMPARE_TENSORS(actual, torch::from_blob(expectedBytes.data(), actual.sizes(), torch::kFloat),
                           {ErrorMetric::l2Relative, 0.01});

        // Corrupt input must be rejected or parsed, without a crash.
        std::string bytes = readBytes(directory / "net.caffemodel");
        QVERIFY(captureError([&] { parseCaffeNet(bytes.substr(0, bytes.size() - 9)); }).contains("truncated"));
        std::mt19937 rng(3);
        int rejectedCount = 0;
        for (int trial = 0; trial < 2000; ++trial) {
            char& byte = bytes[rng() % 100];
            const char originalByte = std::exchange(byte, static_cast<char>(rng()));
            rejectedCount += captureError([&] { parseCaffeNet(bytes); }).isEmpty() ? 0 : 1;
            byte = originalByte;
        }
        QVERIFY(rejectedCount > 0);
    }

    void rejectsUnfoldedBatchNormWithoutImages() {
        DN_NEEDS_ORACLE();
        const TemporaryDirectory directory;
        DN_RUN_ORACLE("write_caffemodel.py", "unfolded", directory.path().c_str());
        QVERIFY(captureError([&] {
                    importModel({directory / "net.caffemodel", directory / "net.safetensors"}, {});
                }).contains("not folded"));
        QVERIFY(!std::filesystem::exists(directory / "net.safetensors"));
    }
};

DN_TEST(ModelFilesTest);
#include "model_files_test.moc"
