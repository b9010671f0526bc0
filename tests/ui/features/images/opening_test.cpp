#include <QLabel>
#include <QListWidget>
#include <QPushButton>

#include "core/datasets/open_dataset.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;

class OpeningTest : public QObject {
    Q_OBJECT

    static constexpr Size sceneSize{160, 120};

    /// Gives each of the fixture's images other content.
    static void writeDistinctImages(const MainWindowFixture& fixture) {
        Image image = test::makeFakeScene();
        for (const char* name : {"1.png", "2.png", "3.png"}) {
            ++image.at(0, 0).r;
            writeImage(fixture.imageDirectory() / name, image);
        }
    }

    static void showImage(const MainWindowFixture& fixture, const std::string& name) {
        fixture.workspace().navigator().showImage(name);
        fixture.waitForImage(name);
    }

    static void clickDialogButton(const QWidget& dialog, const QString& text) {
        for (QPushButton* button : dialog.findChildren<QPushButton*>()) {
            if (button->text() == text) button->click();
        }
    }

private slots:
    void labelsFollowSwappedImages() {
        MainWindowFixture fixture;
        writeDistinctImages(fixture);
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        QVERIFY(fixture.window().closeProject());
        fixture.start();
        const std::filesystem::path directory = fixture.imageDirectory();
        rename(directory / "1.png", directory / "swap");
        rename(directory / "2.png", directory / "1.png");
        rename(directory / "swap", directory / "2.png");
        QVERIFY(fixture.workspace().reload());
        fixture.waitForImage("1.png");
        QCOMPARE(fixture.document().status(), ImageStatus::untouched);
        QTRY_COMPARE(fixture.workspace().navigator().images().record("2.png").status, ImageStatus::inProgress);
        QVERIFY(!exists(directory / ".deconvnet/labels/2.png"));

        fixture.drawBox({60, 60, 90, 90});
        showImage(fixture, "2.png");
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 1);
        fixture.drawBox({100, 10, 130, 40});
        QVERIFY(fixture.window().closeProject());
        const LabelMap first = readLabelMap(directory / ".deconvnet/labels/1.png/classes.png");
        const LabelMap second = readLabelMap(directory / ".deconvnet/labels/2.png/classes.png");
        QVERIFY(first.at(70, 70) == 1 && first.at(20, 20) == unpaintedId);
        QVERIFY(second.at(20, 20) == 1 && second.at(110, 20) == 1 && second.at(70, 70) == unpaintedId);
        QVERIFY(!exists(directory / ".deconvnet/replaced"));
    }

    void relinksAndDropsOrphans() {
        MainWindowFixture fixture;
        const Project project(fixture.imageDirectory());
        project.writeSettings({});
        for (const char* name : {"gone.png", "lost.png"})
            project.writeAnnotation(name, {ImageStatus::approved, makeUnpaintedLayers(sceneSize)}, {});
        writeImage(fixture.imageDirectory() / "small.png", Image({4, 4}));
        fixture.start();
        auto* button = fixture.window().findChild<QPushButton*>("orphanButton");
        QTRY_VERIFY(button->isVisible());
        button->click();
        const auto* dialog = fixture.window().findChild<QDialog*>("orphanDialog");
        const auto* orphanList = dialog->findChild<QListWidget*>("orphanList");
        auto* imageList = dialog->findChild<QListWidget*>("relinkImageList");
        QCOMPARE(orphanList->count(), 2);
        QTRY_COMPARE(imageList->count(), 3);
        imageList->setCurrentRow(1);
        clickDialogButton(*dialog, "Relink");
        QTRY_COMPARE(orphanList->count(), 1);
        QCOMPARE(fixture.workspace().navigator().images().record("2.png").status, ImageStatus::approved);
        clickDialogButton(*dialog, "Drop");
        QTRY_VERIFY(!button->isVisible());
        QVERIFY(exists(project.dataDirectory() / "replaced/1/labels/lost.png/classes.png"));
    }

    void findsProjectFromSubdirectoryAndParent() {
        MainWindowFixture fixture;
        const std::filesystem::path directory = canonical(fixture.imageDirectory());
        writeImage(directory / "cats/a.png", Image(sceneSize));
        fixture.startWithClasses();
        fixture.start({toQString(directory / "cats")});
        QCOMPARE(fixture.workspace().navigator().images().names(), std::vector<std::string>{"cats/a.png"});
        fixture.start({toQString(directory.parent_path())});
        QCOMPARE(fixture.workspace().session().project()->directory(), directory);

        writeImage(directory.parent_path() / "loose.png", Image(sceneSize));
        fixture.start({toQString(directory.parent_path())});
        QCOMPARE(fixture.workspace().navigator().images().names(), std::vector<std::string>{"loose.png"});
        QVERIFY(fixture.window().findChild<QPushButton*>("nestedProjectButton")->isVisible());
    }

    void showsDatasetAndStoresOnlyEditedImage() {
        MainWindowFixture fixture;
        writeDistinctImages(fixture);
        const std::filesystem::path root = fixture.imageDirectory().parent_path();
        LabelMap mask(sceneSize);
        mask.at(5, 5) = 1;
        for (const char* name : {"1.png", "2.png"}) writeLabelMap(root / "masks" / name, mask, {});
        writeNewFile(root / "classes.txt", "background\ncell\n");
        fixture.start();
        QCOMPARE(fixture.document().name(), "images/1.png");
        QCOMPARE(fixture.getPixelLabel({5, 5}).classId, 1);
        QCOMPARE(fixture.workspace().session().settings().classes.at(1).name, "cell");
        QTRY_COMPARE(fixture.workspace().navigator().images().countImages(ImageStatus::approved), 2);
        QVERIFY(fixture.window().closeProject());
        QVERIFY(!exists(root / ".deconvnet"));

        fixture.start({toQString(root)});
        fixture.drawBox({10, 10, 40, 40});
        QVERIFY(fixture.window().closeProject());
        QVERIFY(readLabelMap(root / "masks/1.png") == mask);
        QVERIFY(!exists(root / ".deconvnet/labels/images/2.png"));
        const Dataset dataset = openDataset(root, {}, {});
        QCOMPARE(dataset.samples.size(), 2);
        QCOMPARE(dataset.samples[0].readLabels().classes.at(20, 20), 1);
        QVERIFY(dataset.samples[1].readLabels().classes == mask);

        fixture.start({toQString(root)});
        QCOMPARE(fixture.workspace().navigator().images().names().size(), 3);
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 1);
        showImage(fixture, "images/2.png");
        QCOMPARE(fixture.getPixelLabel({5, 5}).classId, 1);
    }

    void reportsUnreadableDataset() {
        MainWindowFixture fixture;
        writeNewFile(fixture.imageDirectory() / "instances.json", R"({"images": [{"file_name": )");
        fixture.start();
        QVERIFY(fixture.window().findChild<QLabel*>("datasetNotice")->text().contains("instances.json"));
    }
};

DN_TEST(OpeningTest);
#include "opening_test.moc"
