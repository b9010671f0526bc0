#include <sys/resource.h>
#include <unistd.h>

#include <QLabel>
#include <QProcess>
#include <QScopeGuard>
#include <csignal>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;
namespace fs = std::filesystem;

class FaultsTest : public QObject {
    Q_OBJECT

    static constexpr const char* childDirectoryEnvVar = "DECONVNET_TEST_VICTIM";

    static QString getBannerText(const MainWindowFixture& fixture) {
        const auto* banner = fixture.window().findChild<QWidget*>("problemBanner");
        return banner->isVisible() ? banner->findChild<QLabel*>()->text() : QString();
    }

    static void verifyUnsavedState(const MainWindowFixture& fixture, const QString& reason) {
        QTRY_VERIFY2(getBannerText(fixture).contains(reason), qPrintable(getBannerText(fixture)));
        QVERIFY(getBannerText(fixture).contains(toQString(fixture.imageDirectory())));
        QCOMPARE(fixture.window().findChild<QLabel*>("saveState")->text(), "Not saved");
        QVERIFY(fixture.window().isWindowModified());
    }

    /// Runs in the child process: saves two strokes, then starts a third and waits to be killed.
    static void paintUntilKilled(const QString& directory) {
        MainWindowFixture fixture;
        fixture.start({directory});
        fixture.pressKey(Qt::Key_B);
        fixture.click({20, 20});
        fixture.click({60, 20});
        fixture.waitForSavedAnnotation("1.png");
        QTest::mousePress(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({100, 20}));
        writeAtomically(toPath(directory) / "ready", "");
        QTest::qWait(60'000);
    }

private slots:
    void killLosesOnlyActiveStrokeAndReleasesProjectLock() {
        if (qEnvironmentVariableIsSet(childDirectoryEnvVar))
            paintUntilKilled(qEnvironmentVariable(childDirectoryEnvVar));
        MainWindowFixture fixture;
        fixture.startWithClasses();
        QVERIFY(fixture.window().closeProject());
        QProcess childProcess;
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert(childDirectoryEnvVar, toQString(fixture.imageDirectory()));
        environment.insert("TMPDIR", toQString(fixture.imageDirectory().parent_path()));
        childProcess.setProcessEnvironment(environment);
        childProcess.start(QCoreApplication::applicationFilePath(), {"FaultsTest", QTest::currentTestFunction()});
        MainWindowFixture::waitUntil([&] { return fs::exists(fixture.imageDirectory() / "ready"); },
                                     "the other window");

        fixture.start();
        QVERIFY(getBannerText(fixture).contains("another window"));
        fixture.drawBox({10, 10, 150, 110});
        QCOMPARE(fixture.document().undoStack().count(), 0);

        childProcess.kill();
        QVERIFY(childProcess.waitForFinished());
        fixture.triggerCommand("file.reload");
        fixture.waitForImage("1.png");
        QCOMPARE(getBannerText(fixture), "");
        QCOMPARE(fixture.getPixelLabel({20, 20}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({60, 20}), (PixelLabel{1, 2}));
        QCOMPARE(fixture.getPixelLabel({100, 20}), PixelLabel{});
    }

    /// RLIMIT_FSIZE makes a write fail partway, like a full disk, and needs no privileges.
    void fullDiskKeepsEditsUnsavedUntilWriteSucceeds() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        const Annotation before = fixture.waitForSavedAnnotation("1.png");
        {
            rlimit originalLimit{};
            getrlimit(RLIMIT_FSIZE, &originalLimit);
            const auto restoreGuard = qScopeGuard([&] { setrlimit(RLIMIT_FSIZE, &originalLimit); });
            static_cast<void>(std::signal(SIGXFSZ, SIG_IGN));
            const rlimit reducedLimit{100, originalLimit.rlim_max};
            setrlimit(RLIMIT_FSIZE, &reducedLimit);

            fixture.drawBox({50, 50, 80, 80});
            verifyUnsavedState(fixture, "too large");
            for (const char* name : {"3.png", "2.png", "3.png", "1.png"}) {
                fixture.workspace().navigator().showImage(name);
                fixture.waitForImage(name);
            }
            QCOMPARE(fixture.getPixelLabel({60, 60}).classId, 1);
            QCOMPARE(Project(fixture.imageDirectory()).readAnnotation("1.png"), before);
            fixture.clickInNextDialog("Cancel");
            QVERIFY(!fixture.window().close());
        }
        QCOMPARE(fixture.waitForSavedLabels("1.png"), fixture.document().labels());
        QTRY_COMPARE(getBannerText(fixture), "");
        QVERIFY(!fixture.window().isWindowModified());
    }

    void readOnlyDirectoryPreservesEditsAndAllowsSavingCopy() {
        MainWindowFixture fixture;
        fixture.start();
        {
            // Root bypasses permission checks, so switch to an unprivileged user.
            const uid_t originalUid = geteuid();
            const auto restoreGuard = qScopeGuard([&] {
                QCOMPARE(seteuid(originalUid), 0);
                fs::permissions(fixture.imageDirectory(), fs::perms(0755));
            });
            fs::permissions(fixture.imageDirectory().parent_path(), fs::perms(0755));
            fs::permissions(fixture.imageDirectory(), fs::perms(0555));
            if (originalUid == 0) QCOMPARE(seteuid(65534), 0);
            fixture.typeInNextDialog("cell");
            fixture.drawBox({10, 10, 40, 40});
            verifyUnsavedState(fixture, "Permission denied");
            QCOMPARE(fixture.getPixelLabel({20, 20}), (PixelLabel{1, 1}));

            const test::TemporaryDirectory copyDirectory;
            fixture.workspace().session().autoSaver().saveCopy(copyDirectory.path());
            QCOMPARE(readStoredLabelMaps(Project(copyDirectory.path()), "1.png"), fixture.document().labels());
            QCOMPARE(Project(copyDirectory.path()).readSettings(), fixture.workspace().session().settings());
        }
        fixture.pressKey(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(readStoredLabelMaps(Project(fixture.imageDirectory()), "1.png"), fixture.document().labels());
    }

    void browsingWritesNothing() {
        MainWindowFixture fixture;
        const auto originalWriteTime = fs::last_write_time(fixture.imageDirectory());
        fixture.start();
        for (const char* name : {"1.png", "2.png", "3.png"}) {
            fixture.waitForImage(name);
            fixture.waitForPrediction();
            fixture.click({40, 30});
            fixture.pressKey(Qt::Key_D);
        }
        QVERIFY(fixture.window().close());
        QVERIFY(!fs::exists(Project(fixture.imageDirectory()).dataDirectory()));
        QVERIFY(fs::last_write_time(fixture.imageDirectory()) == originalWriteTime);
    }

    void invalidLabelsAreReportedAndNeverOverwritten() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        const Project project(fixture.imageDirectory());
        project.writeAnnotation("1.png", {ImageStatus::approved, makeUnpaintedLayers({160, 120})}, {});
        project.writeAnnotation("2.png", {ImageStatus::approved, makeUnpaintedLayers({120, 160})}, {});
        const fs::path corruptFile = project.dataDirectory() / "labels/1.png/classes.png";
        writeAtomically(corruptFile, "not a picture");
        fixture.start();
        QVERIFY(getBannerText(fixture).contains(toQString(corruptFile)));
        fixture.drawBox({10, 10, 40, 40});
        fixture.pressKey(Qt::Key_S);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        QVERIFY(getBannerText(fixture).contains("labelled at 120 × 160"));
        fixture.drawBox({10, 10, 40, 40});
        QVERIFY(fixture.window().close());
        QCOMPARE(readBytes(corruptFile), "not a picture");
        QCOMPARE(readStoredLabelMaps(project, "2.png"), makeUnpaintedLabels({120, 160}));
    }

    void damagedRecordIsReportedAndBackedUp() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        fixture.drawBox({50, 10, 80, 40});
        const Labels labels = fixture.waitForSavedLabels("1.png");
        QVERIFY(fixture.window().close());
        const Project project(fixture.imageDirectory());
        const fs::path file = project.dataDirectory() / "labels/1.png/objects.jsonl";
        std::string text = readBytes(file);
        writeAtomically(file, text.replace(text.rfind("counts"), 1, "?"));

        fixture.start();
        QVERIFY2(getBannerText(fixture).contains(toQString(file) + ": the record of object 2"),
                 qPrintable(getBannerText(fixture)));
        QCOMPARE(fixture.document().labels(), labels);
        QCOMPARE(readBytes(file), text);
        fixture.clickInNextDialog("OK");
        fixture.drawBox({10, 50, 40, 80});
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").layers.objects.size(), 3U);
        QCOMPARE(readBytes(project.dataDirectory() / "replaced/1/labels/1.png/objects.jsonl"), text);
    }

    void unreadableImageIsReportedAndSkippable() {
        MainWindowFixture fixture;
        writeAtomically(fixture.imageDirectory() / "2.png", "not a picture");
        fixture.start();
        QString reason;
        connect(&fixture.workspace().navigator(), &ui::ImageNavigator::imageUnavailable,
                [&reason](const QString& text) { reason = text; });
        fixture.pressKey(Qt::Key_D);
        QTRY_VERIFY(reason.contains("2.png"));
        for (const Qt::Key key : {Qt::Key_B, Qt::Key_S, Qt::Key_W, Qt::Key_Return, Qt::Key_D}) fixture.pressKey(key);
        fixture.waitForImage("3.png");
    }
};

DN_TEST(FaultsTest);
#include "faults_test.moc"
