#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QDockWidget>
#include <QKeySequenceEdit>
#include <QLineEdit>
#include <QMessageBox>
#include <QMimeData>
#include <QSlider>
#include <QTableView>
#include <QTreeWidget>

#include "core/io/image_file.h"
#include "core/platform/qt_path.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/recent_projects.h"
#include "ui/shell/tool_manager.h"

using namespace dn;
using test::MainWindowFixture;

class BrowsingTest : public QObject {
    Q_OBJECT

    static QStringList getListedImageNames(const MainWindowFixture& fixture) {
        QStringList names;
        const ui::ImageListModel& images = fixture.workspace().navigator().images();
        for (int row = 0; row < images.rowCount(); ++row) names << QString::fromStdString(images.getName(row));
        return names;
    }

private slots:
    void listsInNaturalOrderAndDistinguishesEqualFileNames() {
        MainWindowFixture fixture;
        for (const char* name : {"10.png", "1.jpg", "图 片/1.png"})
            writeImage(fixture.imageDirectory() / name, test::makeFakeScene());
        fixture.startWithClasses();
        const QAbstractItemModelTester tester(&fixture.workspace().navigator().images());
        QCOMPARE(getListedImageNames(fixture),
                 (QStringList{"1.jpg", "1.png", "2.png", "3.png", "10.png", "图 片/1.png"}));
        const auto* list = fixture.window().findChild<QTableView*>("imageList");
        const QModelIndex lastIndex = list->model()->index(5, 0);
        QTRY_COMPARE(lastIndex.data(Qt::DecorationRole).value<QPixmap>().size(), QSize(128, 96));
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {}, list->visualRect(lastIndex).center());
        fixture.waitForImage("图 片/1.png");
        fixture.drawBox({10, 10, 40, 40});
        QCOMPARE(fixture.waitForSavedAnnotation("图 片/1.png").status, ImageStatus::inProgress);
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").status, ImageStatus::untouched);

        fixture.start({toQString(fixture.imageDirectory() / "图 片/1.png")});
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 1);
    }

    void opensDroppedFilesAndReportsMissingFile() {
        MainWindowFixture fixture;
        fixture.start({toQString(fixture.imageDirectory() / "gone.png")});
        auto* errorBox = fixture.window().findChild<QMessageBox*>();
        QVERIFY(errorBox->text().contains("gone.png: no such file"));
        errorBox->accept();

        QMimeData data;
        data.setUrls({QUrl::fromLocalFile(toQString(fixture.imageDirectory() / "3.png")),
                      QUrl::fromLocalFile(toQString(fixture.imageDirectory() / "2.png"))});
        QDragEnterEvent dragEnterEvent({99, 99}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton,
                                       Qt::ShiftModifier);
        QDropEvent dropEvent({99, 99}, Qt::CopyAction | Qt::MoveAction, &data, Qt::LeftButton, Qt::ShiftModifier);
        QCoreApplication::sendEvent(&fixture.window(), &dragEnterEvent);
        QCoreApplication::sendEvent(&fixture.window(), &dropEvent);
        QCOMPARE(dropEvent.dropAction(), Qt::CopyAction);
        fixture.waitForImage("2.png");
        QCOMPARE(getListedImageNames(fixture), (QStringList{"2.png", "3.png"}));
    }

    void filtersAndUncertaintyDetermineImageOrder() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        const Project project(fixture.imageDirectory());
        const LabelMap predicted = test::computeFakeLabels(test::makeFakeScene());
        project.writeAnnotation("2.png", {ImageStatus::approved, makeUnpaintedLayers({160, 120})}, {});
        project.writePrediction("1.png", {{"fake", 0.2}, fixture.model().info().classes, {predicted}});
        project.writePrediction("3.png", {{"fake", 0.7}, fixture.model().info().classes, {predicted}});
        fixture.start();
        QTRY_COMPARE(fixture.workspace().navigator().images().countImages(ImageStatus::predicted), 2);
        QVERIFY(fixture.document().prediction());

        QTest::keyClick(fixture.window().findChild<QComboBox*>("imageFilter"), Qt::Key_Down);
        QCOMPARE(getListedImageNames(fixture), (QStringList{"1.png", "3.png"}));
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("3.png");
        QTest::keyClick(fixture.window().findChild<QComboBox*>("imageOrder"), Qt::Key_Down);
        QCOMPARE(getListedImageNames(fixture), (QStringList{"3.png", "1.png"}));

        auto* search = fixture.window().findChild<QLineEdit*>("imageSearch");
        search->setFocus();
        QTest::keyClicks(search, "1.P");
        QCOMPARE(getListedImageNames(fixture), QStringList{"1.png"});
        QCOMPARE(fixture.window().toolManager().activeTool().info().id, "prompt");
        fixture.pressKey(Qt::Key_Return);
        fixture.waitForImage("1.png");
    }

    void displaySettingsDoNotAffectModelInput() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({90, 70, 130, 110});
        const QColor backgroundColor(40, 40, 40);
        QVERIFY(fixture.grabScreenColor({110, 90}) != backgroundColor);
        for (const Qt::Key key : {Qt::Key_O, Qt::Key_H}) {
            fixture.pressKey(key);
            QCOMPARE(fixture.grabScreenColor({110, 90}), backgroundColor);
            fixture.pressKey(key);
        }
        QTest::keyClick(fixture.window().findChild<QSlider*>("brightness"), Qt::Key_End);
        QVERIFY(fixture.grabScreenColor({150, 110}).red() > 120);
        QTest::keyClick(fixture.window().findChild<QSlider*>("contrast"), Qt::Key_End);
        QCOMPARE(fixture.grabScreenColor({150, 110}), QColor(Qt::white));
        QCOMPARE(*fixture.window().segmentationController().image(), test::makeFakeScene());
    }

    void eachShortcutMapsToOneCommand() {
        MainWindowFixture fixture;
        fixture.start();
        QMap<QKeySequence, QString> commandByShortcut;
        for (const ui::ActionRegistry::Entry& entry : fixture.window().actionRegistry().entries()) {
            for (const QKeySequence& key : entry.defaultShortcuts) {
                QVERIFY2(!commandByShortcut.contains(key),
                         qPrintable(commandByShortcut[key] + " and " + entry.action->objectName()));
                commandByShortcut[key] = entry.action->objectName();
            }
        }
        QCOMPARE(commandByShortcut[Qt::Key_D], "image.next");
    }

    void persistsShortcutsPanelLayoutAndCurrentImage() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.pressKey(Qt::Key_Question);
        auto* dialog = fixture.window().findChild<QDialog*>("keysDialog");
        auto* tree = dialog->findChild<QTreeWidget*>();
        QTreeWidgetItem* nextImageItem = tree->findItems("Next Image", Qt::MatchRecursive).at(0);
        QCOMPARE(nextImageItem->text(1), "D; PgDown");
        tree->setCurrentItem(nextImageItem);
        QTest::keyClick(dialog->findChild<QKeySequenceEdit*>(), Qt::Key_B);
        QTRY_COMPARE(nextImageItem->text(1), "B");
        dialog->reject();
        fixture.pressKey(Qt::Key_B);
        fixture.waitForImage("2.png");
        fixture.window().findChild<QDockWidget*>("panel.classes")->close();
        QVERIFY(fixture.window().close());

        fixture.start(ui::listRecentProjects());
        QCOMPARE(fixture.document().name(), "2.png");
        QVERIFY(!fixture.window().findChild<QDockWidget*>("panel.classes")->isVisible());
        QVERIFY(fixture.window().findChild<QDockWidget*>("panel.images")->isVisible());
        fixture.pressKey(Qt::Key_B);
        fixture.waitForImage("3.png");
        QCOMPARE(fixture.window().toolManager().activeTool().info().id, "prompt");
    }
};

DN_TEST(BrowsingTest);
#include "browsing_test.moc"
