#include <QProcess>
#include <thread>

#include "core/inference/segment.h"
#include "core/io/image_file.h"
#include "core/nn/load_model.h"
#include "core/platform/directory_lock.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"
#include "core/project/storage/project.h"
#include "tests/core/training/block_scenes.h"
#include "tests/support/flat_labels.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests CLI commands and models while their files are accessed or modified concurrently.
class SharedFilesTest : public QObject {
    Q_OBJECT

    static QByteArray runCli(const QStringList& arguments, int expectedExitCode = 0) {
        QProcess process;
        process.start(toQString(getProgramPath("deconvnet")), arguments);
        process.waitForFinished(-1);
        QByteArray errorOutput = process.readAllStandardError();
        if (process.exitStatus() != QProcess::NormalExit || process.exitCode() != expectedExitCode)
            throw Error("the command ended wrongly: " + errorOutput.toStdString());
        return errorOutput;
    }

private slots:
    /// The reader, the writer and the model each run on a separate thread.
    void pipelinedBatchContinuesAfterReadAndWriteErrors() {
        const TemporaryDirectory tempDirectory;
        writeBlockScenes(tempDirectory / "data", 8);
        writeAtomically(tempDirectory / "data/images/4.png", "not a picture");
        // With the same stem, their masks keep the extension, and the names exceed the file system's limit.
        const std::string longStem(251, '5');
        rename(tempDirectory / "data/images/5.png", tempDirectory / "data/images" / (longStem + ".png"));
        copy_file(tempDirectory / "data/images/6.png", tempDirectory / "data/images" / (longStem + ".bmp"));
        const QByteArray errorOutput =
            runCli({"segment", toQString(tempDirectory / "data/images"), "-o", toQString(tempDirectory / "out"),
                    "--objects", toQString(tempDirectory / "objects"), "--model", "fcn8s-sample"},
                   1);
        QVERIFY2(
            errorOutput.contains("images/4.png") && errorOutput.contains("out/" + QByteArray::fromStdString(longStem)),
            errorOutput);
        QCOMPARE(listFiles(tempDirectory / "out").size(), 6U);
    }

    void convertReadsConsistentRevisionsDuringConcurrentSaves() {
        const TemporaryDirectory tempDirectory;
        const Project project(tempDirectory / "project");
        const ProjectSettings settings{makeClassTable({"background", "odd", "even"})};
        const Size size = makeBlockScene(0).first.size();
        const auto getImageName = [](int index) { return std::to_string(index % 3) + ".png"; };
        const auto saveRevision = [&](int index) {
            const auto id = static_cast<ClassId>(1 + index % 2);
            Labels labels{LabelMap(size, 0), ObjectMap(size)};
            labels.classes.paste(LabelMap({id * 9, 9}, id), {});
            labels.objects.paste(ObjectMap({id * 9, 9}, 1), {});
            project.writeAnnotation(getImageName(index), {ImageStatus::approved, makeLabelLayers(labels)},
                                    settings.classes);
        };
        project.writeSettings(settings);
        for (int index = 0; index < 3; ++index) {
            writeImage(project.imageFile(getImageName(index)), makeBlockScene(index).first);
            saveRevision(index);
        }

        const DirectoryLock lock(project.directory());
        const std::jthread saverThread([&](const std::stop_token& stop) {
            for (int index = 0; !stop.stop_requested(); ++index) saveRevision(index);
        });
        for (const char* name : {"a", "b", "c"}) {
            runCli({"convert", toQString(project.directory()), toQString(tempDirectory / name), "--to", "masks"});
            for (int index = 0; index < 3; ++index) {
                const LabelMap classes = readLabelMap(tempDirectory / name / "masks" / getImageName(index));
                const ObjectMap objects = readObjectMap(tempDirectory / name / "objects" / getImageName(index));
                QVERIFY(std::ranges::equal(classes.pixels(), objects.pixels(),
                                           [](ClassId id, ObjectId object) { return (id == 0) == (object == 0); }));
            }
        }
        const QByteArray errorOutput =
            runCli({"convert", toQString(tempDirectory / "a"), toQString(project.directory()), "--to", "project"}, 1);
        QVERIFY2(errorOutput.contains(project.directory().c_str()), errorOutput);
    }

    /// Weights are memory-mapped for loading. If the mapping remained, truncating the file would crash the process on
    /// the next access.
    void loadedModelSurvivesTruncationOfItsFile() {
        const TemporaryDirectory tempDirectory;
        const fs::path file = tempDirectory / "model.safetensors";
        fs::copy_file(getBundledModelsDirectory() / "fcn8s-sample.safetensors", file);
        const auto image = std::make_shared<const Image>(makeBlockScene(1).first);
        const LabelMap expected = segmentImage(*loadModel({file.string()}, {}), image, {}, {});
        const auto model = loadModel({file.string()}, {});
        QVERIFY(!readBytes("/proc/self/maps").contains(file.string()));
        fs::resize_file(file, 100);
        QCOMPARE(segmentImage(*model, image, {}, {}), expected);
        QVERIFY(runCli({"models", "describe", toQString(file)}, 1).contains(file.c_str()));
    }
};

DN_TEST(SharedFilesTest);
#include "shared_files_test.moc"
