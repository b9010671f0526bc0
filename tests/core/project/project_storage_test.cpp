#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <random>
#include <thread>

#include "core/platform/directory_lock.h"
#include "core/platform/files.h"
#include "core/project/editing/region.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/project.h"
#include "tests/support/capture_error.h"
#include "tests/support/flat_labels.h"
#include "tests/support/oracle.h"
#include "tests/support/paths.h"
#include "tests/support/suite.h"

using namespace dn;
using test::captureError;
namespace fs = std::filesystem;

class ProjectStorageTest : public QObject {
    Q_OBJECT

    /// Encodes `revision` in each file, so that a mix of revisions is detectable.
    static Annotation createAnnotation(int revision) {
        return {revision % 2 == 0 ? ImageStatus::approved : ImageStatus::inProgress,
                makeLabelLayers({LabelMap({40, 30}, static_cast<ClassId>(revision % 200)),
                                 ObjectMap({40, 30}, static_cast<ObjectId>(revision))})};
    }

private slots:
    void supportsRelocationAndArbitraryImageNames() {
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory / "before");
        ProjectSettings settings;
        settings.locked = {settings.addClass("细胞 \"a\"")};
        settings.retireClass(settings.addClass("old"), 1);
        settings.classMapping["cat"] = 1;
        project.writeSettings(settings);
        const std::vector<std::string> names{"a.jpg", "a.png", "b/a.jpg", "c\\d 图.JPG",
                                             std::string(251, 'n') + ".png"};
        for (int i = 0; i < std::ssize(names); ++i)
            project.writeAnnotation(names[i], createAnnotation(i), settings.classes);

        fs::rename(tempDirectory / "before", tempDirectory / "after");
        const Project movedProject(tempDirectory / "after");
        QCOMPARE(movedProject.readSettings(), settings);
        QCOMPARE(movedProject.readRecords({}).size(), names.size());
        for (int i = 0; i < std::ssize(names); ++i)
            QCOMPARE(movedProject.readAnnotation(names[i]), createAnnotation(i));
        QVERIFY(captureError([&] {
                    movedProject.writeAnnotation("../x.png", createAnnotation(1), {});
                }).contains("inside the project"));
    }

    void filesAreReadableByReferenceScript() {
        DN_NEEDS_ORACLE();
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        ProjectSettings settings;
        settings.addClass("cell", Rgb{1, 2, 3}, 100);
        project.writeSettings(settings);
        project.writeAnnotation("b/a.jpg", createAnnotation(300), settings.classes);
        const auto result = test::runOracle("read_project.py", {tempDirectory.path().c_str(), "b/a.jpg"});
        QCOMPARE(result.standardOutput.trimmed() + result.standardError, "approved 40x30 cell #010203 300");
    }

    void saveIsAtomicUnderSigkill() {
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        project.writeAnnotation("a.png", createAnnotation(1), {});
        std::mt19937 rng(3);
        int savedRevision = 1;
        for (int trial = 0; trial < 50; ++trial) {
            std::array<int, 2> pipeDescriptors{};
            QCOMPARE(pipe(pipeDescriptors.data()), 0);
            const pid_t writerPid = fork();
            QVERIFY(writerPid >= 0);
            while (writerPid == 0) {
                project.writeAnnotation("a.png", createAnnotation(++savedRevision), {});
                if (write(pipeDescriptors[1], &savedRevision, sizeof savedRevision) < 0) _exit(1);
            }
            close(pipeDescriptors[1]);
            if (trial % 2 == 0) QVERIFY(read(pipeDescriptors[0], &savedRevision, sizeof savedRevision) > 0);
            std::this_thread::sleep_for(std::chrono::microseconds(rng() % 6000));
            kill(writerPid, SIGKILL);
            waitpid(writerPid, nullptr, 0);
            while (read(pipeDescriptors[0], &savedRevision, sizeof savedRevision) > 0) {
            }
            close(pipeDescriptors[0]);

            const Annotation actual = project.readAnnotation("a.png");
            if (actual != createAnnotation(savedRevision)) QCOMPARE(actual, createAnnotation(++savedRevision));
            QCOMPARE(project.readRecords({}).size(), 1U);
        }
    }

    /// Constructs the intermediate states directly, since a random kill is unlikely to occur between the renames.
    void interruptedCommitReadsAsNewRevision() {
        const std::array files{"status.json", "objects.jsonl", "classes.png", "objects.png"};
        for (std::size_t movedCount = 0; movedCount <= files.size(); ++movedCount) {
            const test::TemporaryDirectory tempDirectory;
            const Project project(tempDirectory.path());
            const fs::path labelsDirectory = project.dataDirectory() / "labels";
            project.writeAnnotation("a.png", createAnnotation(1), {});
            project.writeAnnotation("b.png", createAnnotation(2), {});
            fs::rename(labelsDirectory / "b.png", labelsDirectory / "a.png/.next");
            for (const char* file : std::span(files).first(movedCount))
                fs::rename(labelsDirectory / "a.png/.next" / file, labelsDirectory / "a.png" / file);
            QCOMPARE(project.readAnnotation("a.png"), createAnnotation(2));
            project.writeAnnotation("a.png", createAnnotation(3), {});
            QCOMPARE(project.readAnnotation("a.png"), createAnnotation(3));
            QCOMPARE(std::distance(fs::directory_iterator(labelsDirectory / "a.png"), {}), 4);
        }
    }

    void concurrentReaderNeverSeesPartialSave() {
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        project.writeAnnotation("a.png", createAnnotation(1), {});
        const std::jthread writer([&] {
            for (int revision = 2; revision <= 40; ++revision)
                project.writeAnnotation("a.png", createAnnotation(revision), {});
        });
        for (int revision = 0; revision < 40;) {
            const Annotation actual = project.readAnnotation("a.png");
            QVERIFY(isLabeled(actual.status));
            revision = actual.layers.objects.list().at(0)->index;
            QCOMPARE(actual, createAnnotation(revision));
            QCOMPARE(project.readRecords({}).size(), 1U);
        }
    }

    void rejectsInvalidSettingsFile_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const auto makeSettingsJson = [](const QByteArray& list) -> QByteArray {
            return "{\"version\": 1, \"classes\": [" + list + "]}";
        };
        const QByteArray classJson = "{\"id\": 1, \"name\": \"a\", \"color\": \"#000000\"}";
        QTest::newRow("newer") << QByteArray("{\"version\": 4}") << "update the program";
        QTest::newRow("merge conflict") << QByteArray("<<<<<<< HEAD") << "invalid JSON";
        QTest::newRow("deep") << QByteArray(100'000, '[') << "nesting exceeds";
        QTest::newRow("one id twice") << makeSettingsJson(classJson + ',' + classJson) << "duplicate class id 1";
        QTest::newRow("reserved id") << makeSettingsJson(QByteArray(classJson).replace("1", "254")) << "254";
    }

    void rejectsInvalidSettingsFile() {
        QFETCH(QByteArray, text);
        QFETCH(QString, cause);
        const test::TemporaryDirectory tempDirectory;
        const Project project(tempDirectory.path());
        writeAtomically(project.dataDirectory() / "project.json", text.toStdString());
        const QString error = captureError([&] { project.readSettings(); });
        QVERIFY2(error.contains("project.json") && error.contains(cause), qPrintable(error));
    }

    void unpaintedBecomesBackgroundOnlyWhenApproved() {
        ProjectSettings settings;
        const ClassId cell = settings.addClass("cell");
        Labels labels = makeUnpaintedLabels({2, 1});
        labels.classes.at(1, 0) = cell;
        const auto getFirstPixelClass = [&](ImageStatus status) {
            return finalizeLabels({status, makeLabelLayers(labels)}, settings).classes.at(0, 0);
        };
        QCOMPARE(getFirstPixelClass(ImageStatus::inProgress), ignoreId);
        QCOMPARE(getFirstPixelClass(ImageStatus::approved), 0);
        settings.renameClass(0, "road");
        QCOMPARE(getFirstPixelClass(ImageStatus::approved), ignoreId);
        labels.classes.at(1, 0) = 77;
        QVERIFY(captureError([&] { getFirstPixelClass(ImageStatus::approved); }).contains("77"));
    }

    void classIdsAreNeverReused() {
        ProjectSettings settings;
        for (int id = 1; id < maxClasses; ++id) QCOMPARE(settings.addClass(std::to_string(id)), id);
        settings.retireClass(5, 6);
        settings.retireClass(6, 7);
        QCOMPARE(settings.computeIdRemap()[5], 7);
        QCOMPARE(settings.mapModelClass("5"), 7);
        QVERIFY(captureError([&] { settings.addClass("more"); }).contains("at most 254"));
    }

    void directoryLockIsExclusive() {
        const test::TemporaryDirectory tempDirectory;
        {
            const DirectoryLock first(tempDirectory.path());
            QVERIFY(first.isHeld());
            QVERIFY(!DirectoryLock(tempDirectory / ".").isHeld());
        }
        QVERIFY(DirectoryLock(tempDirectory.path()).isHeld());
        QVERIFY(fs::is_empty(tempDirectory.path()));
    }
};

DN_TEST(ProjectStorageTest);
#include "project_storage_test.moc"
