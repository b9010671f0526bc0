#include <QLabel>
#include <QMessageBox>
#include <QSignalSpy>

#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "core/runs/queue/run_queue.h"
#include "core/runs/run_files.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/features/training/training_controller.h"

using namespace dn;
using namespace dn::test;
namespace fs = std::filesystem;

/// Tests external modifications of an open project in which 1.png is labeled. tests/ui/document/faults_test.cpp covers
/// a full disk, a read-only directory and a second window.
class OutsideChangesTest : public QObject {
    Q_OBJECT

    std::unique_ptr<MainWindowFixture> fixture_;
    Annotation savedAnnotation_;

    ui::Workspace& workspace() const { return fixture_->workspace(); }
    Project project() const { return Project(fixture_->imageDirectory()); }
    fs::path getLabelsDirectory(const char* name) const { return project().dataDirectory() / "labels" / name; }
    fs::path getSettingsPath() const { return project().dataDirectory() / "project.json"; }
    fs::path getBackupDirectory() const { return project().dataDirectory() / "replaced"; }

    QString getBannerText() const {
        return fixture_->window().findChild<QWidget*>("problemBanner")->findChild<QLabel*>()->text();
    }

    QString waitForMessageBoxText() const {
        MainWindowFixture::waitUntil([this] { return fixture_->window().findChild<QMessageBox*>() != nullptr; },
                                     "a message");
        return fixture_->window().findChild<QMessageBox*>()->text();
    }

    /// Opens 2.png and 3.png, so that 1.png must be reloaded from disk.
    void visitOtherImages() const {
        for (const char* name : {"2.png", "3.png"}) {
            workspace().navigator().showImage(name);
            fixture_->waitForImage(name);
        }
    }

    static Annotation makeExternalAnnotation() {
        const Size size = makeFakeScene().size();
        return {ImageStatus::approved, makeLabelLayers({LabelMap(size, 2), ObjectMap(size, 7)})};
    }

private slots:
    void init() {
        fixture_ = std::make_unique<MainWindowFixture>();
        fixture_->startWithClasses();
        fixture_->drawBox(fakeRedBox);
        savedAnnotation_ = fixture_->waitForSavedAnnotation("1.png");
    }

    void cleanup() { fixture_.reset(); }

    void reportsRemovedImageAndPreservesLabelsAndUndoHistory() {
        const QSignalSpy failureSpy(&workspace().navigator(), &ui::ImageNavigator::imageUnavailable);
        visitOtherImages();
        fs::remove(project().imageFile("1.png"));
        workspace().navigator().showImage("1.png");
        QTRY_COMPARE(failureSpy.size(), 1);
        QVERIFY(failureSpy[0][0].toString().contains(toQString(project().imageFile("1.png"))));
        QVERIFY(fixture_->waitForSavedAnnotation("1.png") == savedAnnotation_);

        writeImage(project().imageFile("1.png"), makeFakeScene());
        visitOtherImages();
        workspace().navigator().showImage("1.png");
        fixture_->waitForImage("1.png");
        QCOMPARE(fixture_->document().labels(), flattenLayers(savedAnnotation_.layers));
        QVERIFY(fixture_->document().undoStack().canUndo());
    }

    void reportsResizedImageAndPreservesLabels() {
        visitOtherImages();
        writeImage(project().imageFile("1.png"), Image({90, 70}));
        workspace().navigator().showImage("1.png");
        fixture_->waitForImage("1.png");
        QVERIFY(getBannerText().contains(toQString(project().imageFile("1.png"))));
        fixture_->drawBox({5, 5, 50, 50});
        fixture_->triggerCommand("edit.undo");
        QVERIFY(fixture_->waitForSavedAnnotation("1.png") == savedAnnotation_);
    }

    void backsUpAndReportsExternallyModifiedLabels() {
        fixture_->drawBox(fakeBlueBox);
        fixture_->triggerCommand("edit.undo");
        QVERIFY(fixture_->waitForSavedAnnotation("1.png") == savedAnnotation_);
        QVERIFY(!exists(getBackupDirectory()));

        project().writeAnnotation("1.png", makeExternalAnnotation(), {});
        fixture_->drawBox(fakeGreenBox);
        QCOMPARE(fixture_->waitForSavedLabels("1.png"), fixture_->document().labels());
        const fs::path backupPath = getBackupDirectory() / "1/labels/1.png";
        QVERIFY2(waitForMessageBoxText().contains(toQString(getLabelsDirectory("1.png"))) &&
                     waitForMessageBoxText().contains(toQString(backupPath)),
                 qPrintable(waitForMessageBoxText()));
        QCOMPARE(readLabelMap(backupPath / "classes.png"), flattenLayers(makeExternalAnnotation().layers).classes);
        QCOMPARE(readObjectMap(backupPath / "objects.png"), flattenLayers(makeExternalAnnotation().layers).objects);
    }

    void loadsLabelsModifiedBeforeFirstRead() {
        project().writeAnnotation("3.png", makeExternalAnnotation(), {});
        visitOtherImages();
        QCOMPARE(fixture_->document().labels(), flattenLayers(makeExternalAnnotation().layers));
        QCOMPARE(workspace().navigator().images().record("3.png").status, ImageStatus::approved);
        fixture_->drawBox(fakeRedBox);
        QCOMPARE(fixture_->waitForSavedLabels("3.png"), fixture_->document().labels());
        QVERIFY(!exists(getBackupDirectory()));
    }

    void rewritesRemovedLabelsOnNextEdit() {
        fs::remove_all(project().dataDirectory());
        fixture_->drawBox(fakeGreenBox);
        QCOMPARE(fixture_->waitForSavedLabels("1.png"), fixture_->document().labels());
        QVERIFY(project().readSettings() == workspace().session().settings());
    }

    void reportsLabelsRemovedBeforeFirstRead() {
        project().writeAnnotation("3.png", makeExternalAnnotation(), {});
        fixture_->start();
        QTRY_COMPARE(workspace().navigator().images().countImages(ImageStatus::approved), 1);
        const QSignalSpy messageSpy(&workspace(), &ui::Workspace::statusMessage);
        fs::remove_all(getLabelsDirectory("3.png"));
        visitOtherImages();
        QCOMPARE(messageSpy.size(), 1);
        QVERIFY(messageSpy[0][0].toString().contains("3.png"));
        QCOMPARE(workspace().navigator().images().countImages(ImageStatus::approved), 0);
    }

    void rewritesRemovedProjectFileOnClose() {
        const ProjectSettings settings = workspace().session().settings();
        fs::remove(getSettingsPath());
        QVERIFY(fixture_->window().closeProject());
        QVERIFY(project().readSettings() == settings);
    }

    void backsUpAndReportsProjectFileWithMissingClasses_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::newRow("older") << QByteArray(R"({"version": 1, "classes": []})");
        QTest::newRow("damaged") << QByteArray("<<<<<<< HEAD");
    }

    void backsUpAndReportsProjectFileWithMissingClasses() {
        QFETCH(const QByteArray, text);
        writeAtomically(getSettingsPath(), text.toStdString());
        fixture_->drawBox(fakeGreenBox);
        QVERIFY(waitForMessageBoxText().contains(toQString(getSettingsPath())));
        QVERIFY(project().readSettings() == workspace().session().settings());
        QCOMPARE(readBytes(getBackupDirectory() / "1/project.json"), text.toStdString());
    }

    void conflictingExternalClassIdDoesNotRelabelPixels() {
        ProjectSettings externalSettings = workspace().session().settings();
        externalSettings.classes.at(1).name = "dog";
        project().writeSettings(externalSettings);
        fixture_->drawBox(fakeGreenBox);
        QVERIFY(waitForMessageBoxText().contains(toQString(getSettingsPath())));
        QVERIFY(project().readSettings() == workspace().session().settings());
        QVERIFY(readBytes(getBackupDirectory() / "1/project.json").contains("dog"));
    }

    void keepsExternallyAddedClassesUntilLocalSettingsChange() {
        ProjectSettings externalSettings = workspace().session().settings();
        externalSettings.addClass("theirs");
        project().writeSettings(externalSettings);
        const std::string text = readBytes(getSettingsPath());
        fixture_->drawBox(fakeGreenBox);
        fixture_->waitForSavedAnnotation("1.png");
        QVERIFY(project().readSettings() == externalSettings);

        fixture_->triggerCommand("class.lock");
        QVERIFY(waitForMessageBoxText().contains(toQString(getSettingsPath())));
        QCOMPARE(readBytes(getBackupDirectory() / "1/project.json"), text);
    }

    void reportsMovedDirectoryAndDoesNotRecreateOldPath() {
        const fs::path movedDirectory = fixture_->imageDirectory().parent_path() / "moved";
        fs::rename(fixture_->imageDirectory(), movedDirectory);
        fixture_->drawBox(fakeGreenBox);
        QTRY_VERIFY(getBannerText().contains(toQString(fixture_->imageDirectory())));
        QVERIFY(!exists(fixture_->imageDirectory()));
        QVERIFY(Project(movedDirectory).readAnnotation("1.png") == savedAnnotation_);

        fs::rename(movedDirectory, fixture_->imageDirectory());
        QVERIFY(workspace().session().autoSaver().flush());
        QCOMPARE(fixture_->waitForSavedLabels("1.png"), fixture_->document().labels());
    }

    void dropsDeletedRunFromRunList() {
        const RunDirectory run = getNextRunDirectory(project().runsDirectory());
        writeRunStatus(run, {RunState::finished});
        ui::RunListModel& runs = fixture_->window().findChild<ui::TrainingController*>()->runs();
        runs.setCurrentRun(run);
        QTRY_VERIFY(runs.currentRun() != nullptr);
        fs::remove_all(run.root);
        runs.refresh();
        QTRY_VERIFY(runs.runs().empty());
        QVERIFY(fixture_->waitForSavedAnnotation("1.png") == savedAnnotation_);
    }
};

DN_TEST(OutsideChangesTest);
#include "outside_changes_test.moc"
