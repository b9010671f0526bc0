#include <QSpinBox>

#include "core/image/objects.h"
#include "core/project/labels/final_labels.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;

/// The split, polyline, wand and rectangle tools.
class ShapeToolsTest : public QObject {
    Q_OBJECT

private slots:
    void splitStrokeDividesEveryCrossedObject() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 50, 40});
        fixture.drawBox({10, 50, 50, 80});
        const Labels before = fixture.document().labels();
        fixture.pressKey(Qt::Key_K);
        fixture.drag({{20, 5}, {20, 25}});
        QCOMPARE(fixture.document().labels(), before);
        fixture.drag({{20, 5}, {20, 45}, {20, 90}});
        const Labels after = fixture.waitForSavedLabels("1.png");
        QCOMPARE(after.classes, before.classes);
        QCOMPARE(listObjects(after).size(), 4U);
        QCOMPARE(after.objects.at(40, 20), before.objects.at(40, 20));
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(fixture.waitForSavedLabels("1.png"), before);
    }

    void polylineIsEditableWhileDrawingAndAfterRestart() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_L);
        for (const Point point : {Point{10, 100}, {50, 100}, {150, 10}, {90, 100}}) fixture.click(point);
        fixture.click({150, 10}, Qt::RightButton);
        fixture.drag({{30, 100}, {30, 90}, {30, 80}});
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({30, 80}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({30, 100}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({70, 101}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({70, 103}), PixelLabel{});
        const Annotation originalAnnotation = fixture.waitForSavedAnnotation("1.png");
        QVERIFY(fixture.window().close());

        fixture.start();
        fixture.pressKey(Qt::Key_L);
        fixture.pressKey(Qt::Key_2);
        fixture.click({70, 100}, Qt::LeftButton, Qt::ControlModifier);
        fixture.drag({{30, 80}, {30, 90}, {30, 100}});
        fixture.window().findChild<QSpinBox*>("lineWidth")->setValue(8);
        fixture.pressKey(Qt::Key_BracketRight);
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({30, 80}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({30, 104}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.waitForSavedAnnotation("1.png").layers.objects.list().at(0)->geometry.width, 10);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(fixture.waitForSavedAnnotation("1.png"), originalAnnotation);
    }

    void movingPolylineLeavesNoGapInIntersectingPolyline() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_L);
        for (const auto& line : {std::array{Point{10, 50}, Point{90, 50}}, std::array{Point{50, 10}, Point{50, 90}}}) {
            for (const Point point : line) fixture.click(point);
            fixture.pressKey(Qt::Key_Return);
        }
        QCOMPARE(fixture.getPixelLabel({50, 50}), (PixelLabel{1, 1}));
        fixture.click({20, 50}, Qt::LeftButton, Qt::ControlModifier);
        fixture.drag({{90, 50}, {60, 50}, {30, 50}});
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({50, 50}), (PixelLabel{1, 2}));
        QCOMPARE(fixture.getPixelLabel({70, 50}), PixelLabel{});
    }

    void wandCreatesConsecutiveObjects() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_Q);
        fixture.click({20, 20});
        QCOMPARE(fixture.getPixelLabel({20, 20}), PixelLabel{});
        fixture.click({110, 30});
        fixture.click({70, 90}, Qt::LeftButton, Qt::ShiftModifier);
        fixture.pressKey(Qt::Key_Return);
        const auto objects = listObjects(fixture.waitForSavedLabels("1.png"));
        QCOMPARE(objects.size(), 2U);
        QCOMPARE(objects[0].box, test::fakeRedBox);
        QCOMPARE(objects[1].area, test::fakeGreenBox.area() + test::fakeBlueBox.area());
    }

    void trainingLabelsAreLimitedToApprovedRectangle() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        const auto readTrainingLabels = [&] {
            return finalizeLabels(fixture.waitForSavedAnnotation("1.png"), fixture.workspace().session().settings())
                .classes;
        };
        fixture.pressKey(Qt::Key_U);
        fixture.clickInNextDialog("Accept the Prediction");
        fixture.drag({{5, 5}, {40, 40}, {80, 70}});
        QCOMPARE(readTrainingLabels().at(20, 20), 1);
        QCOMPARE(readTrainingLabels().at(75, 65), 0);
        QCOMPARE(readTrainingLabels().at(110, 30), ignoreId);
        QCOMPARE(fixture.getPixelLabel({110, 30}), PixelLabel{});
        QVERIFY(fixture.workspace().navigator().images().record("1.png").hasApprovedBoxes);

        fixture.pressKey(Qt::Key_E);
        fixture.click({30, 30});
        fixture.pressKey(Qt::Key_W);
        QCOMPARE(fixture.getPixelLabel({30, 30}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({110, 30}).classId, 2);
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        for (int i = 0; i < 2; ++i) fixture.pressKey(Qt::Key_H, Qt::ControlModifier);
        QCOMPARE(fixture.document().undoStack().redoText(), "Accept prediction");

        fixture.pressKey(Qt::Key_U);
        fixture.click({20, 20}, Qt::RightButton);
        QVERIFY(fixture.waitForSavedAnnotation("1.png").approvedBoxes.empty());
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        fixture.document().setApproved(true);
        QCOMPARE(readTrainingLabels().at(110, 30), 0);
        QVERIFY(fixture.waitForSavedAnnotation("1.png").approvedBoxes.empty());
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(readTrainingLabels().at(110, 30), ignoreId);

        fixture.clickInNextDialog("Keep Just");
        fixture.pressKey(Qt::Key_S);
        fixture.waitForImage("2.png");
        QCOMPARE(readTrainingLabels().at(110, 30), ignoreId);
    }
};

DN_TEST(ShapeToolsTest);
#include "shape_tools_test.moc"
