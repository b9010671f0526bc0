#include <QImage>
#include <cerrno>
#include <cstring>

#include "core/io/png_encoder.h"
#include "core/nn/load_model.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "tests/e2e/cli/command_fixture.h"
#include "tests/support/capture_error.h"
#include "tests/support/faults/storage_fault.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests which files commands may replace, and which images `segment --resume` may skip.
class OutputsTest : public CommandFixture {
    Q_OBJECT

    int runCommandString(const QString& commandLine) {
        model_->calls().encodeCount = 0;
        std::vector<std::string> arguments;
        for (const QString& argument : commandLine.split(' ')) arguments.push_back(argument.toStdString());
        return runCommand(arguments);
    }

    int getEncodeCount() const { return model_->calls().encodeCount; }

    /// Runs `commandLine` and returns the number of encoder calls, or -1 if the command fails.
    int countEncodes(const QString& commandLine) { return runCommandString(commandLine) == 0 ? getEncodeCount() : -1; }

    static std::string writeGroundTruth(const fs::path& file) {
        writeLabelMap(file, LabelMap(makeFakeScene().size(), 2), {});
        return readBytes(file);
    }

    /// Changes the pixels and preserves the text chunk, as image editors do.
    static void editPixels(const fs::path& file) {
        const std::string original = readBytes(file);
        const std::size_t start = original.find("tEXt") - 4;
        const std::string chunk = original.substr(start, original.find("PLTE") - 4 - start);
        writeAtomically(file, writeGroundTruth(file).insert(start, chunk));
    }

private slots:
    void benchRefusesNonEmptyKeepDirectory() {
        const std::string groundTruth = writeGroundTruth("results/image.png");
        QCOMPARE(runCommandString("bench prompt-box --keep results"), 1);
        QVERIFY2(standardError_.contains("results: exists already"), qPrintable(standardError_));
        QVERIFY(readBytes("results/image.png") == groundTruth);
    }

    void segmentReplacesForeignFilesOnlyWithOverwrite_data() {
        QTest::addColumn<QString>("file");
        for (const char* file : {"out/b.png", "objects/b.png", "out/stages/boxes-crf/b.png"})
            QTest::newRow(file) << file;
    }

    void segmentReplacesForeignFilesOnlyWithOverwrite() {
        QFETCH(const QString, file);
        writeScenes({"in/a.png", "in/b.png"});
        const std::string groundTruth = writeGroundTruth(file.toStdString());
        const QString command = "segment in -o out --objects objects --stages";
        for (const char* flags : {"", " --resume"}) {
            QCOMPARE(runCommandString(command + flags), 2);
            QVERIFY2(standardError_.contains(file) && standardError_.contains("--overwrite"),
                     qPrintable(standardError_));
            QVERIFY(getEncodeCount() == 0 && !fs::exists("out/a.png"));
            QVERIFY(readBytes(file.toStdString()) == groundTruth);
        }
        QCOMPARE(runCommandString(command + " --overwrite"), 0);
        QVERIFY(readBytes(file.toStdString()) != groundTruth);
        QCOMPARE(countEncodes(command), 2);
    }

    void editedMaskIsNotReplaced() {
        writeScenes({"a.png", "b.png"});
        QCOMPARE(runCommandString("segment a.png b.png -o out"), 0);
        editPixels("out/a.png");
        editPixels("out/b.png");
        QVERIFY(QImage("out/a.png").text("deconvnet").startsWith("segment "));
        QCOMPARE(runCommandString("segment a.png b.png -o out"), 2);
        QVERIFY2(standardError_.contains("out/a.png") && standardError_.contains("first of 2"),
                 qPrintable(standardError_));
        QCOMPARE(readLabelMap("out/a.png"), LabelMap(makeFakeScene().size(), 2));
    }

    void markIsInvalidAfterAnyByteChanges() {
        OutputPolicy("segment").writePng("a.png", encodeGrayscale(Mask({4, 4})), "12ab");
        QVERIFY(readProvenance("a.png") == (Provenance{"segment", "12ab"}));
        const std::string original = readBytes("a.png");
        for (std::size_t index = 0; index < original.size(); ++index) {
            std::string changed = original;
            changed[index] ^= 0x40;
            for (const std::string& bytes : {changed, original.substr(0, index)}) {
                fs::remove("b.png");
                writeNewFile("b.png", bytes);
                QVERIFY(!readProvenance("b.png"));
            }
        }
    }

    void markedMaskIsPalettePngIndependentOfPaths() {
        writeScenes({"a.png", "other/b.png"});
        QCOMPARE(runCommand({"segment", "a.png", fs::absolute("other/b.png"), "-o", fs::absolute("out")}), 0);
        QCOMPARE(QImage("out/a.png").format(), QImage::Format_Indexed8);
        QVERIFY(readBytes("out/a.png") == readBytes("out/b.png"));
    }

    void fileCreatedDuringWorkIsNotReplaced() {
        writeScenes({"a.png"});
        model_->calls().beforeCall = [](std::string_view name) {
            if (name == "encode") writeGroundTruth("out/a.png");
        };
        QCOMPARE(runCommandString("segment a.png -o out"), 1);
        QCOMPARE(readLabelMap("out/a.png"), LabelMap(makeFakeScene().size(), 2));
    }

    void segmentStopsOnlyAfterStorageError_data() {
        QTest::addColumn<int>("errorNumber");
        QTest::addColumn<int>("expectedErrorCount");
        QTest::addColumn<int>("expectedEncodeCount");
        // A mask is written while the next image is segmented, so the failure is noticed after the second image.
        QTest::newRow("ENOSPC") << ENOSPC << 1 << 2;
        QTest::newRow("EDQUOT") << EDQUOT << 1 << 2;
        QTest::newRow("EACCES") << EACCES << 5 << 5;
    }

    void segmentStopsOnlyAfterStorageError() {
        QFETCH(const int, errorNumber);
        QFETCH(const int, expectedErrorCount);
        QFETCH(const int, expectedEncodeCount);
        writeScenes({"in/a.png", "in/b.png", "in/c.png", "in/d.png", "in/e.png"});
        fs::create_directory("out");
        const StorageFault fault(*tempDirectory_ / "out", SystemCall::write, errorNumber);
        QCOMPARE(runCommandString("segment in -o out"), 1);
        QVERIFY2(standardError_.contains(QString("out/a.png: cannot be written: ") + std::strerror(errorNumber)),
                 qPrintable(standardError_));
        QCOMPARE(standardError_.count("cannot be written"), expectedErrorCount);
        QCOMPARE(getEncodeCount(), expectedEncodeCount);
        QVERIFY(fs::is_empty("out"));
    }

    void inputsAreNotReplacedEvenWithOverwrite() {
        writeScenes({"in/a.png"});
        fs::create_directory_symlink("in", "link");
        for (const char* directory : {"symbolic", "hard"}) fs::create_directory(directory);
        fs::create_symlink("../in/a.png", "symbolic/a.png");
        fs::create_hard_link("in/a.png", "hard/a.png");
        for (const QString output : {"in", "link", "missing/../link", "symbolic", "hard"}) {
            QCOMPARE(runCommandString("segment in/a.png --overwrite -o " + output), 2);
            QVERIFY2(standardError_.contains("is an input"), qPrintable(standardError_));
            QCOMPARE(runCommandString("prompt in/a.png --include 20,20 --overwrite -o " + output + "/a.png"), 1);
        }
        QCOMPARE(readImage("in/a.png"), makeFakeScene());
    }

    void outputsMustBeDistinctRegularFiles() {
        writeScenes({"in/a.png", "in/sub/a.png"});
        for (const QString objects : {"out/", "out/sub"}) {
            QCOMPARE(runCommandString("segment in -o out --objects " + objects), 2);
            QVERIFY2(standardError_.contains("two outputs"), qPrintable(standardError_));
        }
        fs::create_directories("out/a.png");
        QCOMPARE(runCommandString("segment in -o out --overwrite"), 2);
        QVERIFY2(standardError_.contains("not a regular file"), qPrintable(standardError_));
    }

    void masksBesideImagesAreNotSegmented() {
        writeScenes({"in/a.bmp"});
        for (int repeat = 0; repeat < 2; ++repeat) QCOMPARE(countEncodes("segment in -o in"), 1);
        QCOMPARE(listImages("in"), (std::vector<fs::path>{"a.bmp", "a.png"}));
    }

    void resumeRecomputesForOtherWeights() {
        writeScenes({"a.png"});
        for (const char* file : {"model", "copy", "partner"}) writeAtomically(file, "weights 1");
        const QString command = "segment a.png -o out --resume --model ";
        QCOMPARE(countEncodes(command + "model"), 1);
        QCOMPARE(countEncodes(command + "copy"), 0);
        QVERIFY(standardError_.contains("1 image(s) already have"));
        writeAtomically("model", "weights 2");
        QCOMPARE(countEncodes(command + "model"), 1);
        QCOMPARE(countEncodes(command + "model --partner partner"), 2);
        QCOMPARE(countEncodes(command + "model --partner partner"), 0);
        writeAtomically("partner", "weights 3");
        QCOMPARE(countEncodes(command + "model --partner partner"), 2);
    }

    void resumeRecomputesForOtherOptions() {
        writeScenes({"a.png"});
        const QString command = "segment a.png -o out --resume";
        for (const char* flags : {"", " --boxes 2", " --no-crf", " --box-weight 0.25", " --aggregation sum"}) {
            QCOMPARE(countEncodes(command + flags), 1);
            QCOMPARE(countEncodes(command + flags + " --threads 1"), 0);
        }
        model_->mutableInfo().precision = "bf16";
        QCOMPARE(countEncodes(command + " --aggregation sum"), 1);
    }

    void resumeComparesPixelsAndIgnoresTimestamps() {
        writeScenes({"in/a.png", "in/b.png"});
        QCOMPARE(countEncodes("segment in -o out"), 2);
        writeImage("in/a.png", Image(makeFakeScene().size(), fakeRed));
        fs::last_write_time("in/a.png", fs::last_write_time("out/a.png") - std::chrono::hours(1));
        fs::last_write_time("in/b.png", fs::last_write_time("out/b.png") + std::chrono::hours(1));
        QCOMPARE(countEncodes("segment in -o out --resume"), 1);
        QCOMPARE(readLabelMap("out/a.png").at(0, 0), 1);
    }

    void resumeRequiresEveryRequestedOutput() {
        writeScenes({"a.png"});
        const QString command = "segment a.png -o out --resume --objects objects --stages";
        QCOMPARE(countEncodes("segment a.png -o out"), 1);
        QCOMPARE(countEncodes(command), 1);
        for (const char* file : {"out/a.png", "objects/a.png", "out/stages/image/a.png"}) {
            QCOMPARE(countEncodes(command), 0);
            fs::remove(file);
            QCOMPARE(countEncodes(command), 1);
        }
        QCOMPARE(countEncodes("segment a.png -o out --boxes 1"), 1);
        QCOMPARE(countEncodes(command + " --boxes 1"), 1);

        model_->mutableInfo().canScoreBoxes = false;  // Fewer stages exist.
        QCOMPARE(countEncodes("segment a.png -o image-only --resume --stages"), 1);
        QCOMPARE(countEncodes("segment a.png -o image-only --resume --stages"), 0);
    }

    void promptReplacesOnlyItsOwnPngOutput() {
        writeScenes({"a.png"});
        const QString command = "prompt a.png --include 20,20 -o ";
        QCOMPARE(runCommandString("segment a.png -o out"), 0);
        QCOMPARE(runCommandString(command + "out/a.png"), 1);
        QVERIFY2(standardError_.contains("out/a.png") && standardError_.contains("--overwrite"),
                 qPrintable(standardError_));
        QCOMPARE(runCommandString(command + "out/a.png --overwrite"), 0);
        QCOMPARE(runCommandString(command + "out/a.png"), 0);
        QCOMPARE(runCommandString(command + "mask.jpg"), 1);
        QVERIFY(!fs::exists("mask.jpg"));
    }

    void promptBatchReportsEachInvalidLine() {
        writeScenes({"a.png", "b.png", "c.png"});
        writeAtomically("batch", R"({"image": "a.png", "include": [[20, 20]], "output": "1.png"}
            {"image": "a.png", "include": [[120, 30]], "output": "./1.png"}
            {"image": "a.png", "include": [[20, 20]], "output": "b.png"}
            {"image": "a.png", "include": [[20, 20]], "output": "c.png"}
            {"image": "b.png", "include": [[20, 20]], "output": "5.jpg"}
            {"image": "c.png", "include": [[20, 20]], "excludes": [], "output": "6.png"}
            {"image": "a.png", "include": [[20, 20]], "include": [[120, 30]], "output": "7.png"})");
        QCOMPARE(runCommandString("prompt --batch batch --overwrite"), 1);
        for (const char* expected :
             {"batch:2: ./1.png: is already the output of batch:1", "batch:3: b.png: is an input",
              "batch:4: c.png: is an input", "batch:5: 5.jpg: a mask must be a PNG",
              "batch:6: unknown key \"excludes\"", "batch:7: duplicate key \"include\""})
            QVERIFY2(standardError_.contains(expected), qPrintable(standardError_));
        QCOMPARE(listImages("."), (std::vector<fs::path>{"1.png", "a.png", "b.png", "c.png"}));
        QCOMPARE(readLabelMap("1.png").at(20, 20), 255);
        QVERIFY(readImage("b.png") == makeFakeScene() && readImage("c.png") == makeFakeScene());
    }

    void promptBatchRejectsDeepNesting() {
        writeAtomically("batch", R"({"box": )" + std::string(100'000, '[') + std::string(100'000, ']') + '}');
        QCOMPARE(runCommandString("prompt --batch batch"), 1);
        QCOMPARE(standardError_, "deconvnet: batch:1: JSON nesting exceeds the limit of 64 levels\n");
    }

    void submissionReplacesForeignFilesOnlyWithOverwrite() {
        writeScenes({"voc/JPEGImages/1.jpg", "voc/JPEGImages/2.jpg"});
        writeAtomically("voc/ImageSets/Segmentation/test.txt", "1\n2\n1\n");
        model_->mutableInfo().classes[1].name = "person";
        const fs::path file = "out/results/VOC2012/Segmentation/comp6_test_cls/2.png";
        const std::string groundTruth = writeGroundTruth(file);
        QCOMPARE(runCommandString("submission voc -o out"), 1);
        QVERIFY(getEncodeCount() == 0 && readBytes(file) == groundTruth);
        QCOMPARE(countEncodes("submission voc -o out --overwrite"), 2);
        QCOMPARE(countEncodes("submission voc -o out"), 2);
    }

    void modelImportReplacesOnlyWithOverwrite() {
        fs::copy_file(resolveModelPath("fcn8s-sample"), "source.safetensors");
        writeAtomically("model.safetensors", "trained weights");
        const QString command = "models import source.safetensors ";
        QCOMPARE(runCommandString(command + "-o model.safetensors"), 1);
        QCOMPARE(readBytes("model.safetensors"), "trained weights");
        QCOMPARE(runCommandString(command + "-o source.safetensors --overwrite"), 1);
        QCOMPARE(runCommandString(command + "--name deconvnet-fast --overwrite"), 1);
        QCOMPARE(runCommandString(command + "-o model.safetensors --overwrite"), 0);
        QVERIFY(readBytes("model.safetensors") == readBytes("source.safetensors"));
    }

    void directoryMustBeMissingEmptyOrRecognized() {
        OutputPolicy policy("train", true);
        const auto isRun = [](const fs::path& directory) { return fs::exists(directory / "run.json"); };
        fs::create_directory("empty");
        for (const char* file : {"run/run.json", "foreign/.notes", "file"}) writeAtomically(file, "text");
        for (const char* directory : {"missing", "empty/", "run"}) policy.checkDirectory(directory, isRun);
        for (const char* directory : {"foreign", "missing/../foreign", "file"})
            QVERIFY(captureError([&] { policy.checkDirectory(directory, isRun); }).startsWith(directory));
        QCOMPARE(runCommandString("sample foreign"), 1);
        QVERIFY2(standardError_.contains("new or empty directory"), qPrintable(standardError_));

        policy.addInput("run/features/data");
        policy.checkNotInput("run/feat");
        QVERIFY(captureError([&] { policy.checkNotInput("run/features/"); }).contains("contains the input"));
    }
};

DN_TEST(OutputsTest);
#include "outputs_test.moc"
