#include "tests/stress/window/monkey_tester.h"

#include <QAbstractItemView>
#include <QAbstractSpinBox>
#include <QApplication>
#include <QColorDialog>
#include <QDialogButtonBox>
#include <QFileDialog>
#include <QInputDialog>
#include <QKeySequenceEdit>
#include <QLineEdit>
#include <QPushButton>
#include <QScopedValueRollback>
#include <QTabBar>
#include <QThread>
#include <QTimer>
#include <QToolBar>
#include <QToolButton>
#include <QWidgetAction>
#include <QtTest/QTest>
#include <iostream>

#include "core/platform/qt_path.h"
#include "tests/stress/parameters.h"
#include "ui/inference/prompt_controller.h"
#include "ui/inference/segmentation_controller.h"
#include "ui/shell/tool_manager.h"

namespace dn::test {
namespace {

QString getActionId(const QAction& action) {
    return action.objectName().isEmpty() ? action.text() : action.objectName();
}

/// Without a window manager, focus must be transferred explicitly.
void ensureWindowActive(QWidget& window) {
    if (QApplication::activeWindow() == &window) return;
    window.activateWindow();
    QCoreApplication::processEvents();
}

bool isControl(const QWidget& widget) {
    // Rebinding a shortcut could trigger an excluded command.
    if (qobject_cast<const QKeySequenceEdit*>(&widget) || qobject_cast<const QKeySequenceEdit*>(widget.parent()))
        return false;
    const bool takesInput = widget.focusPolicy() != Qt::NoFocus || qobject_cast<const QAbstractButton*>(&widget) ||
                            qobject_cast<const QAbstractSlider*>(&widget) || qobject_cast<const QTabBar*>(&widget);
    return takesInput && widget.isEnabled() && widget.isVisible() && !widget.visibleRegion().isEmpty();
}

}  // namespace

MonkeyTester::MonkeyTester(const MainWindowFixture& fixture, unsigned seed, QStringList excludedPrefixes)
    : fixture_(fixture), window_(fixture.window()), excludedPrefixes_(std::move(excludedPrefixes)), rng_(seed) {
    for (const ui::ActionRegistry::Entry& entry : window_.actionRegistry().entries())
        QObject::connect(entry.action, &QAction::triggered, &loop_,
                         [this, id = getActionId(*entry.action)] { triggeredCommands_ << id; });
}

void MonkeyTester::performActions(int actionCount) {
    remainingActions_ = actionCount;
    scheduleStep();
    loop_.exec();
}

QStringList MonkeyTester::listUntriggeredCommands() const {
    QStringList ids;
    for (const ui::ActionRegistry::Entry& entry : window_.actionRegistry().entries()) {
        const QString id = getActionId(*entry.action);
        if (!triggeredCommands_.contains(id) &&
            std::ranges::none_of(excludedPrefixes_, [&](const QString& prefix) { return id.startsWith(prefix); }))
            ids << id;
    }
    return ids;
}

/// Steps are driven by a timer, so that they continue inside a dialog's nested event loop.
void MonkeyTester::scheduleStep() {
    QTimer::singleShot(std::chrono::milliseconds(1), &loop_, [this] {
        const int level = QThread::currentThread()->loopLevel();
        if (remainingActions_ <= 0 && activeLoopLevel_ < 0 && !input_.isButtonPressed() &&
            pickPopupOrDialog() == nullptr)
            return loop_.quit();
        scheduleStep();
        if (level <= activeLoopLevel_) return;
        const QScopedValueRollback levelGuard(activeLoopLevel_, level);
        performStep();
    });
}

QWidget* MonkeyTester::pickPopupOrDialog() {
    if (QWidget* popup = QApplication::activePopupWidget()) return popup;
    if (QWidget* modal = QApplication::activeModalWidget()) return modal;
    for (QDialog* dialog : window_.findChildren<QDialog*>()) {
        if (dialog->isVisible() && (remainingActions_ <= 0 || drawWithProbability(60))) return dialog;
    }
    return nullptr;
}

void MonkeyTester::performStep() {
    const QPointer<QWidget> topWindow = pickPopupOrDialog();
    if (remainingActions_ <= 0) {
        input_.releaseButtons();
        if (topWindow != nullptr) topWindow->close();
        return;
    }
    --remainingActions_;
    ++actionCounts_["actions"];
    if (window_.segmentationController().isBusy() || window_.promptController().hasPendingRequests() ||
        window_.workspace().navigator().isLoading() || !window_.workspace().session().autoSaver().isFullySaved())
        ++actionCounts_["actions with a job in flight"];
    if (topWindow == nullptr) return actInWindow();
    if (topWindow->windowType() == Qt::Popup) return actInPopup(*topWindow);
    ensureWindowActive(*topWindow);
    if (auto* dialog = qobject_cast<QDialog*>(topWindow)) actInDialog(*dialog);
}

void MonkeyTester::actInWindow() {
    ensureWindowActive(window_);
    if (window_.workspace().session().project() == nullptr && drawWithProbability(20)) {
        recordAction("projects opened");
        window_.open({toQString(fixture_.imageDirectory())});
        return;
    }
    const int choice = randomIndex(100);
    if (choice < 8) return editRandomObject();
    if (choice < 42) return performCanvasGesture();
    if (input_.isButtonPressed()) recordAction("actions in the middle of a gesture");
    if (choice < 57) return runLeastTriedCommand();
    if (choice < 64) return runRandomCommand({"edit.undo", "edit.undo", "edit.redo"});
    if (choice < 68) return runRandomCommand({"image.next", "image.previous"});
    if (choice < 72) return runRandomCommand({"class.0", "class.1", "class.1", "class.2", "class.3", "class.ignore"});
    if (choice < 74) return runRandomCommand({"class.add", "class.rename", "class.retire", "class.lock", "class.hide"});
    if (choice < 78)
        return runRandomCommand({"image.accept", "image.replace", "object.merge", "object.delete", "view.fit"});
    if (choice < 89) return operateRandomControl(window_);
    if (choice < 93) return waitForInference();
    recordAction("turns of the wheel and runs of keys");
    if (drawWithProbability(30)) return input_.scrollWheel(randomIndex(5) - 2);
    window_.canvas().setFocus();
    for (int remainingPresses = 1 + randomIndex(6); remainingPresses > 0 && pickPopupOrDialog() == nullptr;
         --remainingPresses) {
        InputSimulator::pressKey(
            window_, QKeyCombination{
                         pickRandom<Qt::KeyboardModifier>({Qt::NoModifier, Qt::ShiftModifier, Qt::ControlModifier}),
                         pickRandom<Qt::Key>({Qt::Key_Left, Qt::Key_Right, Qt::Key_Up, Qt::Key_Down, Qt::Key_Space})});
    }
}

void MonkeyTester::actInDialog(QDialog& dialog) {
    recordAction("actions in dialogs", dialog.windowTitle());
    if (qobject_cast<QFileDialog*>(&dialog)) return dialog.reject();  // Could leave the temporary directory.
    if (auto* colorDialog = qobject_cast<QColorDialog*>(&dialog)) {
        colorDialog->setCurrentColor(QColor(static_cast<QRgb>(rng_())));
        return colorDialog->accept();
    }
    const bool isInputDialog = qobject_cast<QInputDialog*>(&dialog) != nullptr;
    if (!isInputDialog && drawWithProbability(50)) return operateRandomControl(dialog);
    if (auto* field = isInputDialog ? dialog.findChild<QLineEdit*>() : nullptr) typeRandomText(*field);
    const auto* buttonBox = dialog.findChild<QDialogButtonBox*>();
    if (buttonBox == nullptr || drawWithProbability(10)) return dialog.reject();
    QList<QAbstractButton*> buttons = buttonBox->buttons();
    for (QAbstractButton* button : buttonBox->buttons()) {
        if (buttonBox->buttonRole(button) != QDialogButtonBox::RejectRole) buttons << button << button;
    }
    const QAbstractButton* button = pickRandom(buttons);
    input_.click(*button, button->rect().center());
}

void MonkeyTester::actInPopup(QWidget& popup) {
    recordAction("actions in pop-ups");
    auto* menu = qobject_cast<QMenu*>(&popup);
    QAction* action = menu != nullptr && !menu->isEmpty() ? pickRandom(menu->actions()) : nullptr;
    if (canRun(action)) {
        menu->setActiveAction(action);
        InputSimulator::pressKey(popup, Qt::Key_Return);
    } else if (menu == nullptr) {
        InputSimulator::pressKey(
            popup, pickRandom<Qt::Key>({Qt::Key_Down, Qt::Key_Up, Qt::Key_Return, Qt::Key_Return, Qt::Key_Escape}));
    } else if (qobject_cast<QWidgetAction*>(action) && drawWithProbability(70)) {
        operateRandomControl(popup);
    } else {
        popup.close();
    }
}

void MonkeyTester::performCanvasGesture() {
    if (drawWithProbability(60)) input_.releaseButtons();
    if (!input_.isButtonPressed() && pickPopupOrDialog() == nullptr && drawWithProbability(30)) {
        QList<QAction*> tools = window_.toolPalette().actions();
        tools.removeIf([this](const QAction* tool) { return !canRun(tool); });
        if (!tools.empty()) runCommand(*pickRandom(tools));
    }
    const ui::Canvas& canvas = window_.canvas();
    recordAction("gestures with " + window_.toolManager().activeTool().info().id);
    // Plain random clicks would rarely select two objects, which merging needs.
    if (window_.toolManager().activeTool().info().id == "select" && drawWithProbability(40)) {
        for (int clicks = 0; clicks < 6; ++clicks) {
            input_.releaseButtons();
            input_.moveMouse(canvas, pickCanvasPosition());
            input_.pressButton(Qt::LeftButton, Qt::ShiftModifier);
        }
        input_.releaseButtons();
        return runRandomCommand({"object.merge"});
    }
    input_.moveMouse(canvas, pickCanvasPosition());
    if (drawWithProbability(5)) return input_.doubleClick();
    input_.pressButton(
        drawWithProbability(80) ? Qt::LeftButton
                                : pickRandom<Qt::MouseButton>({Qt::RightButton, Qt::RightButton, Qt::MiddleButton}),
        drawWithProbability(75) ? Qt::NoModifier
                                : pickRandom<Qt::KeyboardModifier>({Qt::ShiftModifier, Qt::ControlModifier}));
    for (int remainingMoves = randomIndex(4); remainingMoves > 0; --remainingMoves)
        input_.moveMouse(canvas, pickCanvasPosition());
    if (drawWithProbability(20)) return;  // Keep the button pressed during the next action.
    input_.releaseButtons();
    if (drawWithProbability(45) && pickPopupOrDialog() == nullptr)
        runRandomCommand({"tool.finish", "tool.finish", "tool.finish", "tool.back", "tool.cancel"});
}

QPoint MonkeyTester::pickCanvasPosition() {
    const ui::Canvas& canvas = window_.canvas();
    const Box visibleArea = canvas.visibleBox();
    if (visibleArea.empty() || drawWithProbability(10))
        return {randomIndex(canvas.width() + 40) - 20, randomIndex(canvas.height() + 40) - 20};
    return fixture_.mapToCanvas(
        {visibleArea.x0 + randomIndex(visibleArea.width()), visibleArea.y0 + randomIndex(visibleArea.height())});
}

bool MonkeyTester::canRun(const QAction* action) const {
    return action != nullptr && action->isEnabled() && action->isVisible() && !action->isSeparator() &&
           !qobject_cast<const QWidgetAction*>(action) &&
           std::ranges::none_of(excludedPrefixes_,
                                [action](const QString& prefix) { return action->objectName().startsWith(prefix); });
}

/// Picks among the commands with the fewest attempts, so that even a short run covers all of them.
void MonkeyTester::runLeastTriedCommand() {
    // Some menus are populated lazily, on aboutToShow.
    for (QMenu* menu : window_.findChildren<QMenu*>()) emit menu->aboutToShow();
    QMap<int, QList<QAction*>> actionsByAttemptCount;
    for (QAction* action : window_.findChildren<QAction*>()) {
        if (canRun(action) && action->menu() == nullptr)
            actionsByAttemptCount[attemptCounts_.value(getActionId(*action))] << action;
    }
    QAction* action = pickRandom(actionsByAttemptCount.first());
    ++attemptCounts_[getActionId(*action)];
    runCommand(*action);
}

void MonkeyTester::runRandomCommand(const QStringList& ids) {
    QAction* action = window_.actionRegistry().findAction(pickRandom(ids));
    if (canRun(action)) runCommand(*action);
}

void MonkeyTester::runCommand(QAction& action) {
    recordAction("commands", getActionId(action));
    if (action.shortcut().isEmpty() || drawWithProbability(25)) return action.trigger();
    window_.canvas().setFocus();
    InputSimulator::pressKey(window_, action.shortcut()[0]);
}

void MonkeyTester::operateRandomControl(QWidget& root) {
    QList<QWidget*> controls = root.findChildren<QWidget*>();
    controls.removeIf([this](const QWidget* widget) {
        const auto* button = qobject_cast<const QToolButton*>(widget);
        return !isControl(*widget) ||
               (button != nullptr && button->defaultAction() && !canRun(button->defaultAction()));
    });
    if (controls.empty()) return;
    const QPointer<QWidget> control = pickRandom(controls);
    recordAction("controls worked", control->metaObject()->className() + (' ' + control->objectName()));
    if (auto* field = qobject_cast<QLineEdit*>(control)) {
        typeRandomText(*field);
        return QTest::keyClick(field, Qt::Key_Return);
    }
    if (!qobject_cast<QAbstractButton*>(control) && drawWithProbability(40)) {
        return QTest::keyClick(control, pickRandom<Qt::Key>({Qt::Key_Up, Qt::Key_Down, Qt::Key_Right, Qt::Key_End}));
    }
    const QRect visibleArea = control->visibleRegion().boundingRect();
    const bool isView = qobject_cast<QAbstractItemView*>(control) != nullptr;
    input_.click(*control,
                 visibleArea.topLeft() + QPoint(randomIndex(visibleArea.width()), randomIndex(visibleArea.height())),
                 isView && drawWithProbability(15) ? Qt::RightButton : Qt::LeftButton);
    if (isView && drawWithProbability(20) && pickPopupOrDialog() == nullptr) input_.doubleClick();
}

/// Replaces the entire text, because a partially edited path could point outside the temporary directory.
void MonkeyTester::typeRandomText(QLineEdit& field) {
    const QString outputPath =
        toQString(fixture_.imageDirectory().parent_path()) + "/out-" + QString::number(actionCounts_["actions"]);
    field.selectAll();
    QTest::keyClick(&field, Qt::Key_Backspace);
    if (qobject_cast<QAbstractSpinBox*>(field.parent()))
        return QTest::keyClicks(&field, QString::number(randomIndex(40)));
    QTest::keyClicks(&field, pickRandom<QString>({"", "", "red", "green", "blue", "background", "<b>a&b", "cell", "2",
                                                  "0-4095", outputPath, outputPath}));
}

void MonkeyTester::waitForInference() {
    recordAction("waits for the model");
    // A timeout is not an error: the test continues while the segmentation is running.
    static_cast<void>(QTest::qWaitFor([this] { return !window_.segmentationController().isBusy(); }, 300));
}

void MonkeyTester::recordAction(const QString& kind, const QString& detail) {
    static const bool isTraceEnabled = getStressParameter("TRACE", 0) != 0;
    ++actionCounts_[kind];
    if (isTraceEnabled)
        std::cerr << actionCounts_["actions"] << ' ' << qPrintable(kind) << ' ' << qPrintable(detail) << '\n';
}

}  // namespace dn::test
