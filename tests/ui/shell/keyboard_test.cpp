#include <QAbstractButton>
#include <QApplication>
#include <QDockWidget>
#include <QSlider>
#include <set>

#include "tests/support/suite.h"
#include "tests/ui/main_window_fixture.h"
#include "ui/canvas/keyboard_cursor.h"
#include "ui/inference/segmentation_controller.h"

using namespace dn;
using test::MainWindowFixture;

/// Keyboard-only operation of the window.
class KeyboardTest : public QObject {
    Q_OBJECT

    static Point getCursorPixel(const MainWindowFixture& fixture) {
        return fixture.window().canvas().keyboardCursor().pixel().value();
    }

    /// Uses unmodified arrow keys, which move one pixel in the fixture's small images.
    static void moveCursorTo(const MainWindowFixture& fixture, Point target) {
        if (!fixture.window().canvas().keyboardCursor().pixel()) fixture.pressKey(Qt::Key_Right);
        for (int stepCount = 0; getCursorPixel(fixture) != target; ++stepCount) {
            if (stepCount == 400) throw Error("the cursor does not arrive");
            const Point current = getCursorPixel(fixture);
            if (current.x != target.x) fixture.pressKey(current.x < target.x ? Qt::Key_Right : Qt::Key_Left);
            if (current.y != target.y) fixture.pressKey(current.y < target.y ? Qt::Key_Down : Qt::Key_Up);
        }
    }

    static bool hasFocusRing(const QWidget* widget) {
        return std::ranges::any_of(widget->findChildren<QWidget*>("focusRing", Qt::FindDirectChildrenOnly),
                                   [](const QWidget* ring) { return !ring->visibleRegion().isEmpty(); });
    }

    /// Presses Tab until focus wraps around. Lists each control that never gets focus or shows no focus ring.
    static QStringList findTabNavigationProblems(QWidget& root) {
        QStringList problems;
        const auto describeWidget = [](const QWidget* widget) {
            return QString("%1 %2 %3")
                .arg(widget->metaObject()->className(), widget->objectName(), widget->property("text").toString());
        };
        std::set<QWidget*> visited;
        do {
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Tab);
            QApplication::processEvents();
            if (!hasFocusRing(QApplication::focusWidget()))
                problems << "unmarked: " + describeWidget(QApplication::focusWidget());
        } while (visited.insert(QApplication::focusWidget()).second);
        for (QWidget* widget : root.findChildren<QWidget*>()) {
            const bool isControl = (widget->focusPolicy() & Qt::TabFocus) != 0 && widget->focusProxy() == nullptr;
            if (isControl && widget->isVisible() && widget->isEnabled() && widget->window() == &root &&
                !visited.contains(widget))
                problems << "missed: " + describeWidget(widget);
        }
        return problems;
    }

private slots:
    void ignoresArrowKeysDuringMouseDrag() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.pressKey(Qt::Key_B);
        ui::Canvas& canvas = fixture.window().canvas();
        for (const Qt::MouseButton button : {Qt::MiddleButton, Qt::LeftButton}) {
            QTest::mousePress(&canvas, button, {}, fixture.mapToCanvas({20, 20}));
            fixture.pressKey(Qt::Key_Right);
            fixture.pressKey(Qt::Key_Right);
            QVERIFY(!canvas.keyboardCursor().pixel());
            QTest::mouseRelease(&canvas, button, {}, fixture.mapToCanvas({20, 20}));
        }
        fixture.pressKey(Qt::Key_Right);
        QVERIFY(canvas.keyboardCursor().pixel().has_value());
    }

    void createsObjectFromBoxAndPointPrompts() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        moveCursorTo(fixture, {72, 62});
        fixture.pressKey(Qt::Key_Y);
        moveCursorTo(fixture, {8, 8});
        fixture.pressKey(Qt::Key_Y);
        for (const auto& [pixel, key] :
             {std::pair{Point{70, 85}, Qt::Key_Space}, {{105, 45}, Qt::Key_Space}, {{106, 44}, Qt::Key_Z}}) {
            moveCursorTo(fixture, pixel);
            fixture.pressKey(key);
        }
        fixture.waitForPrompt();
        fixture.pressKey(Qt::Key_Return);
        QCOMPARE(fixture.getPixelLabel({40, 30}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({70, 90}), (PixelLabel{1, 1}));
        QCOMPARE(fixture.getPixelLabel({120, 30}), PixelLabel{});
    }

    void keyboardStrokesMatchMouseStrokes() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        ui::Canvas& canvas = fixture.window().canvas();
        canvas.setViewport({4, {0, 0}});  // At this zoom, pixel centers have integer widget coordinates.
        fixture.pressKey(Qt::Key_B);
        fixture.drag({{80, 60}, {95, 60}, {95, 70}});
        const Labels mouseLabels = fixture.document().labels();
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);

        moveCursorTo(fixture, {80, 60});
        QTest::keyPress(&canvas, Qt::Key_Space);
        moveCursorTo(fixture, {95, 60});
        fixture.pressKey(Qt::Key_Down, Qt::ShiftModifier);
        QTest::keyRelease(&canvas, Qt::Key_Space);
        QVERIFY(fixture.document().labels() == mouseLabels);
        QCOMPARE(fixture.document().undoStack().count(), 1);

        fixture.pressKey(Qt::Key_Space, Qt::ControlModifier);
        QCOMPARE(fixture.getPixelLabel({95, 70}), (PixelLabel{1, 2}));
    }

    void cursorIsDrawnScrollsViewAndHidesOnMouseMove() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        ui::Canvas& canvas = fixture.window().canvas();
        fixture.pressKey(Qt::Key_F);
        moveCursorTo(fixture, {90, 70});
        const QImage imageWithCursor = canvas.grab().toImage();
        fixture.pressKey(Qt::Key_Y);
        fixture.pressKey(Qt::Key_F9);  // Releases the simulated mouse button.
        fixture.pressKey(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(canvas.grab().toImage() != imageWithCursor);
        fixture.pressKey(Qt::Key_Escape);

        for (int i = 0; i < 4; ++i) fixture.pressKey(Qt::Key_Plus, Qt::ControlModifier);
        QCOMPARE(getCursorPixel(fixture), (Point{90, 70}));
        QVERIFY(!canvas.visibleBox().contains({0, 70}));
        for (int i = 0; i < 12; ++i) fixture.pressKey(Qt::Key_Left, Qt::ShiftModifier);
        QCOMPARE(getCursorPixel(fixture), (Point{-1, 70}));
        QVERIFY(canvas.visibleBox().contains({0, 70}));

        fixture.pressKey(Qt::Key_Right, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(!canvas.visibleBox().contains({0, 70}));
        QVERIFY(canvas.visibleBox().contains(getCursorPixel(fixture)));
        fixture.hover(canvas.visibleBox().center());
        QVERIFY(!canvas.keyboardCursor().pixel());
        QCOMPARE(fixture.getPixelLabel({90, 70}), PixelLabel{});
    }

    void focusEntersAndLeavesEveryPanel() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        fixture.waitForPrediction();
        fixture.pressKey(Qt::Key_B);
        const auto docks = fixture.window().findChildren<QDockWidget*>();
        for (QDockWidget* dock : docks) dock->show();
        QApplication::processEvents();
        QList<QDockWidget*> unvisitedDocks = docks;
        for (qsizetype dockIndex = 0; dockIndex < docks.size(); ++dockIndex) {
            for (qsizetype i = 0; i <= dockIndex; ++i) fixture.pressKey(Qt::Key_F9);
            QCOMPARE(unvisitedDocks.removeIf(
                         [](const QDockWidget* dock) { return dock->isAncestorOf(QApplication::focusWidget()); }),
                     1);
            QTRY_VERIFY(hasFocusRing(QApplication::focusWidget()));
            fixture.pressKey(Qt::Key_Escape);
            QVERIFY(fixture.window().canvas().hasFocus());
        }
        QCOMPARE(findTabNavigationProblems(fixture.window()).join('\n'), "");
    }

    void everyDialogSupportsTabAndEscape() {
        MainWindowFixture fixture;
        fixture.startWithClasses();
        for (const char* command :
             {"file.import", "file.export", "help.keys", "image.reading", "import-model", "train.options"}) {
            fixture.window().findChild<QAction*>(command)->trigger();
            const QPointer dialog = fixture.window().findChild<QDialog*>();
            dialog->activateWindow();
            QTRY_VERIFY(dialog->isAncestorOf(QApplication::focusWidget()));
            QCOMPARE(findTabNavigationProblems(*dialog).join('\n'), "");
            dialog->findChildren<QAbstractButton*>().last()->setFocus();
            QTest::keyClick(QApplication::focusWidget(), Qt::Key_Escape);
            QTRY_VERIFY(dialog == nullptr);
        }
    }

    void displaySlidersSupportTabAndEscape() {
        MainWindowFixture fixture;
        fixture.start();
        fixture.triggerCommand("view.display");
        QWidget* popup = QApplication::activePopupWidget();
        QTest::keyClick(popup->focusWidget(), Qt::Key_Tab);
        QTest::keyClick(popup->focusWidget(), Qt::Key_End);
        QCOMPARE(fixture.window().canvas().tone().brightness, 1);
        QTest::keyClick(popup->focusWidget(), Qt::Key_Escape);
        QVERIFY(popup->isHidden());
    }
};

DN_TEST(KeyboardTest);
#include "keyboard_test.moc"
