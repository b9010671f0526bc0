#include <QColorDialog>
#include <QComboBox>
#include <QTreeWidget>

#include "core/project/labels/final_labels.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;

class ClassesTest : public QObject {
    Q_OBJECT

    static void clickClass(const MainWindowFixture& fixture, int row, int column) {
        const auto* list = fixture.window().findChild<QTreeWidget*>("classList");
        QTest::mouseClick(list->viewport(), Qt::LeftButton, {},
                          list->visualRect(list->model()->index(row, column)).center());
    }

    static void deleteCurrentClass(const MainWindowFixture& fixture, const QString& replacement) {
        fixture.handleNextDialog([replacement](QDialog& dialog) {
            dialog.findChild<QComboBox*>()->setCurrentText(replacement);
            dialog.accept();
        });
        fixture.triggerCommand("class.retire");
    }

private slots:
    void undoRestoresDeletedClassAfterPredictionReusesName() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({100, 70, 140, 110});
        fixture.clickInNextDialog("OK");
        fixture.triggerCommand("class.retire");
        fixture.waitForPrediction();
        fixture.triggerCommand("image.accept");
        for (int step = 0; step < 2; ++step) fixture.triggerCommand("edit.undo");
        const ProjectSettings& settings = fixture.workspace().session().settings();
        QCOMPARE(settings.computeIdRemap()[fixture.getPixelLabel({120, 90}).classId], 1);
        QCOMPARE(settings.findClass(1)->name, "red");
        QVERIFY(findClassIndexByName(settings.classes, "red (2)"));
    }

    void classIdsSurviveRenameDeleteAndRestart() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        deleteCurrentClass(fixture, "Erase them");
        fixture.typeInNextDialog("<b>a & b</b>");
        fixture.pressKey(Qt::Key_N);
        fixture.drawBox({10, 10, 40, 40});
        fixture.typeInNextDialog("crack");
        fixture.triggerCommand("class.rename");
        fixture.handleNextDialog([](QDialog& dialog) {
            qobject_cast<QColorDialog*>(&dialog)->setCurrentColor(QColor(1, 2, 3));
            dialog.accept();
        });
        fixture.triggerCommand("class.recolor");
        QVERIFY(fixture.window().close());

        fixture.start();
        QCOMPARE(fixture.workspace().session().settings().classes.back(), (ClassInfo{3, "crack", {1, 2, 3}}));
        QCOMPARE(fixture.workspace().session().settings().findClass(2)->name, "green");
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 3);
    }

    void deletingClassAsksForReplacementAndIsUndoable() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        const Project project(fixture.imageDirectory());
        const auto readResolvedClassId = [&] {
            const Annotation annotation = fixture.waitForSavedAnnotation("1.png");
            return finalizeLabels(annotation, project.readSettings()).classes.at(20, 20);
        };

        fixture.clickInNextDialog("Cancel");
        fixture.triggerCommand("class.retire");
        QCOMPARE(readResolvedClassId(), 1);
        deleteCurrentClass(fixture, "Merge into green");
        QCOMPARE(readResolvedClassId(), 2);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(readResolvedClassId(), 1);
        fixture.pressKey(Qt::Key_Y, Qt::ControlModifier);

        fixture.drawBox({10, 10, 40, 40});
        QCOMPARE(fixture.waitForSavedLabels("2.png").classes.at(20, 20), 2);
        fixture.pressKey(Qt::Key_W, Qt::ControlModifier);
        QCOMPARE(dn::getPixelLabel(readStoredLabelMaps(project, "1.png"), {20, 20}), (PixelLabel{2, 1}));
    }

    void addHideLockAndRecolorAreUndoable() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        const ProjectSettings& settings = fixture.workspace().session().settings();
        fixture.workspace().session().changeSettings(
            [](ProjectSettings& editedSettings) { editedSettings.classes[1].color = {255, 0, 0}; });
        const ClassTable before = settings.classes;
        fixture.typeInNextDialog("third");
        fixture.pressKey(Qt::Key_N);
        fixture.pressKey(Qt::Key_H, Qt::ControlModifier);
        fixture.pressKey(Qt::Key_L, Qt::ControlModifier);
        fixture.triggerCommand("class.safeColors");
        const ProjectSettings after = settings;
        QVERIFY(after.hidden.contains(3) && after.locked.contains(3) && after.classes[1] != before[1]);
        for (int step = 0; step < 4; ++step) fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(settings.classes == before && settings.hidden.empty() && settings.locked.empty());
        for (int step = 0; step < 4; ++step) fixture.pressKey(Qt::Key_Y, Qt::ControlModifier);
        QCOMPARE(settings, after);
    }

    void undoingAddClassPreservesLabelsOfOtherImages() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.typeInNextDialog("cell");
        fixture.pressKey(Qt::Key_N);
        fixture.pressKey(Qt::Key_D);
        fixture.waitForImage("2.png");
        fixture.drawBox({10, 10, 40, 40});
        fixture.pressKey(Qt::Key_A);
        fixture.waitForImage("1.png");
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(finalizeLabels(fixture.waitForSavedAnnotation("2.png"), fixture.workspace().session().settings())
                     .classes.at(20, 20),
                 1);
    }

    void toolsDoNotModifyLockedOrHiddenClasses_data() {
        QTest::addColumn<int>("column");
        QTest::newRow("hidden") << 2;
        QTest::newRow("locked") << 3;
    }

    void toolsDoNotModifyLockedOrHiddenClasses() {
        QFETCH(int, column);
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({90, 70, 130, 110});
        clickClass(fixture, 1, column);
        QCOMPARE(fixture.grabScreenColor({120, 100}) == QColor(40, 40, 40), column == 2);
        clickClass(fixture, 2, 0);
        fixture.drawBox({80, 60, 150, 115});
        QCOMPARE(fixture.getPixelLabel({140, 90}).classId, 2);
        for (const Qt::Key tool : {Qt::Key_B, Qt::Key_E, Qt::Key_F, Qt::Key_V}) {
            fixture.pressKey(tool);
            fixture.click({110, 90});
            fixture.pressKey(Qt::Key_Delete);
            QCOMPARE(fixture.getPixelLabel({110, 90}), (PixelLabel{1, 1}));
        }
    }
};

DN_TEST(ClassesTest);
#include "classes_test.moc"
