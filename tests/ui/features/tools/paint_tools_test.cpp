#include <QMenu>
#include <QSpinBox>

#include "core/image/objects.h"
#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"

using namespace dn;
using test::MainWindowFixture;

class PaintToolsTest : public QObject {
    Q_OBJECT

private slots:
    void strokeWidthMatchesBrushSize() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        const auto* sizeSpinBox = fixture.window().findChild<QSpinBox*>("brushSize");
        QTRY_VERIFY(sizeSpinBox->isVisible());
        fixture.pressKey(Qt::Key_BracketRight);
        QCOMPARE(sizeSpinBox->value(), 20);
        fixture.drag({{30, 90}, {70, 90}, {120, 90}});
        QCOMPARE(fixture.getPixelLabel({95, 81}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({95, 79}), PixelLabel{});
        fixture.pressKey(Qt::Key_BracketLeft);
        QCOMPARE(sizeSpinBox->value(), 16);
        QCOMPARE(fixture.document().undoStack().count(), 1);
        QCOMPARE(fixture.waitForSavedAnnotation("1.png"),
                 (Annotation{ImageStatus::inProgress, fixture.document().layers()}));
    }

    void strokeExtendsTouchedObjectUnlessCtrlIsHeld() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        fixture.click({20, 20});
        fixture.drag({{100, 20}, {60, 20}, {20, 20}});
        QCOMPARE(fixture.getPixelLabel({100, 20}), (PixelLabel{1, 1}));
        fixture.drag({{100, 30}, {100, 60}}, Qt::LeftButton, Qt::ControlModifier);
        QCOMPARE(fixture.getPixelLabel({100, 60}), (PixelLabel{1, 2}));
        fixture.pressKey(Qt::Key_2);
        fixture.click({20, 30});
        QCOMPARE(fixture.getPixelLabel({20, 30}), (PixelLabel{2, 3}));
    }

    void backgroundAndIgnoreStrokesCreateNoObject() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        fixture.pressKey(Qt::Key_0);
        fixture.click({20, 20});
        fixture.pressKey(Qt::Key_X);
        fixture.click({60, 20});
        QCOMPARE(fixture.getPixelLabel({20, 20}), (PixelLabel{0, 0}));
        QCOMPARE(fixture.getPixelLabel({60, 20}), (PixelLabel{ignoreId, 0}));
    }

    void eraserAndRightDragClearLabels() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 150, 110});
        fixture.pressKey(Qt::Key_E);
        fixture.drag({{40, 40}, {60, 40}});
        fixture.pressKey(Qt::Key_B);
        fixture.drag({{40, 80}, {60, 80}}, Qt::RightButton);
        QCOMPARE(fixture.getPixelLabel({50, 40}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({50, 80}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({50, 60}), (PixelLabel{1, 1}));
    }

    void escapeCancelsActiveStroke() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        QTest::mousePress(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({20, 20}));
        QCOMPARE(fixture.getPixelLabel({20, 20}).classId, 1);
        fixture.pressKey(Qt::Key_Escape);
        QTest::mouseRelease(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({20, 20}));
        QCOMPARE(fixture.getPixelLabel({20, 20}), PixelLabel{});
        QCOMPARE(fixture.document().status(), ImageStatus::untouched);
    }

    void polygonSupportsVertexRemovalAndThreeClosingMethods() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_P);
        for (const Point vertex : {Point{10, 10}, {50, 10}, {150, 110}}) fixture.click(vertex);
        fixture.click({0, 0}, Qt::RightButton);
        for (const Point vertex : {Point{10, 50}, {10, 10}}) fixture.click(vertex);
        QCOMPARE(fixture.getPixelLabel({20, 20}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({45, 45}), PixelLabel{});

        for (const Point vertex : {Point{60, 10}, {100, 10}, {60, 50}}) fixture.click(vertex);
        QTest::mouseDClick(&fixture.window().canvas(), Qt::LeftButton, {}, fixture.mapToCanvas({60, 50}));
        QCOMPARE(fixture.getPixelLabel({70, 20}), (PixelLabel{1, 2}));

        fixture.drag({{10, 70}, {50, 70}, {50, 110}, {10, 110}});
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({45, 105}), (PixelLabel{1, 3}));
    }

    void holesSurviveRelabelingMergingAndReopening() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 70, 70});
        fixture.click({30, 30}, Qt::LeftButton, Qt::ShiftModifier);
        for (const Point vertex : {Point{50, 30}, {50, 50}, {30, 50}}) fixture.click(vertex);
        fixture.pressKey(Qt::Key_Return);
        fixture.drawBox({100, 10, 120, 30});

        fixture.pressKey(Qt::Key_V);
        fixture.click({15, 15});
        fixture.pressKey(Qt::Key_2);
        QCOMPARE(fixture.getPixelLabel({65, 65}), (PixelLabel{2, 1}));
        fixture.click({15, 15});
        fixture.click({110, 20}, Qt::LeftButton, Qt::ShiftModifier);
        fixture.pressKey(Qt::Key_M);

        fixture.start();
        QCOMPARE(fixture.getPixelLabel({110, 20}), (PixelLabel{2, 1}));
        QCOMPARE(fixture.getPixelLabel({40, 40}), PixelLabel{});
        QCOMPARE(listObjects(fixture.document().labels()).size(), 1U);
    }

    void deleteRemovesOnlySelectedObject() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox({10, 10, 40, 40});
        fixture.drawBox({40, 10, 70, 40});
        fixture.pressKey(Qt::Key_V);
        fixture.click({20, 20});
        fixture.pressKey(Qt::Key_Delete);
        QCOMPARE(fixture.getPixelLabel({20, 20}), PixelLabel{});
        QCOMPARE(fixture.getPixelLabel({50, 20}), (PixelLabel{1, 2}));
    }

    void fillPaintsInteriorOfOutline() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        fixture.drag({{20, 20}, {100, 20}, {100, 100}, {20, 100}, {20, 20}});
        fixture.pressKey(Qt::Key_F);
        fixture.click({60, 60});
        QCOMPARE(fixture.getPixelLabel({40, 80}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({140, 60}), PixelLabel{});
    }

    void snapAlignsMaskWithImageEdges() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.drawBox(test::fakeRedBox.translated(3, -3));
        fixture.pressKey(Qt::Key_G);
        fixture.click({40, 30});
        QTRY_VERIFY(!fixture.document().hasQueuedEdits());
        QCOMPARE(fixture.document().undoStack().count(), 2);
        const ObjectInfo object = listObjects(fixture.document().labels()).at(0);
        QCOMPARE(object.box, test::fakeRedBox);
        QVERIFY(object.area > 0.99 * test::fakeRedBox.area());
    }

    void wheelZoomsAtPointerAndSpaceOrMiddleDragPans() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        ui::Canvas& canvas = fixture.window().canvas();
        const ui::Viewport initialViewport = canvas.viewport();
        const QPoint position = fixture.mapToCanvas({40, 30});
        QWheelEvent wheel(position, canvas.mapToGlobal(position), {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&canvas, &wheel);
        QVERIFY(canvas.viewport().scale > 1.4 * initialViewport.scale);
        QVERIFY((fixture.mapToCanvas({40, 30}) - position).manhattanLength() <= 1);

        const auto measurePanOffset = [&](Qt::MouseButton button) {
            const QPoint before = fixture.mapToCanvas({0, 0});
            QTest::mousePress(&canvas, button, {}, {100, 100});
            QTest::mouseMove(&canvas, {130, 80});
            QTest::mouseRelease(&canvas, button, {}, {130, 80});
            return fixture.mapToCanvas({0, 0}) - before;
        };
        QCOMPARE(measurePanOffset(Qt::MiddleButton), QPoint(30, -20));
        QTest::keyPress(&canvas, Qt::Key_Space);
        QCOMPARE(measurePanOffset(Qt::LeftButton), QPoint(30, -20));
        QTest::keyRelease(&canvas, Qt::Key_Space);
        QCOMPARE(fixture.document().undoStack().count(), 0);
        fixture.pressKey(Qt::Key_F, Qt::ControlModifier);
        QCOMPARE(canvas.viewport(), initialViewport);
    }
};

DN_TEST(PaintToolsTest);
#include "paint_tools_test.moc"
