#include "tests/stress/window/input_simulator.h"

#include <QWheelEvent>
#include <QtTest/QTest>
#include <algorithm>

namespace dn::test {

void InputSimulator::moveMouse(const QWidget& widget, QPoint position) {
    window_ = widget.window()->windowHandle();
    position = widget.mapTo(widget.window(), position);
    position_ = {std::max(1, std::min(position.x(), window_->width() - 1)),
                 std::max(1, std::min(position.y(), window_->height() - 1))};
    QTest::mouseMove(window_, position_);
}

void InputSimulator::pressButton(Qt::MouseButton button, Qt::KeyboardModifiers modifiers) {
    if (window_ == nullptr || pressedButtons_.testFlag(button)) return;
    pressedButtons_ |= button;
    QTest::mousePress(window_, button, modifiers, position_);
}

void InputSimulator::releaseButtons() {
    for (const Qt::MouseButton button : {Qt::LeftButton, Qt::RightButton, Qt::MiddleButton}) {
        if (!pressedButtons_.testFlag(button)) continue;
        pressedButtons_.setFlag(button, false);
        // Some window must receive the release event, or Qt would consider the button permanently pressed.
        QTest::mouseRelease(window_ != nullptr ? window_.data() : QGuiApplication::topLevelWindows().constFirst(),
                            button, {}, position_);
    }
}

void InputSimulator::click(const QWidget& widget, QPoint position, Qt::MouseButton button) {
    const QPointer<const QWidget> widgetGuard(&widget);
    releaseButtons();
    if (widgetGuard == nullptr) return;
    moveMouse(widget, position);
    pressButton(button);
    releaseButtons();
}

void InputSimulator::doubleClick() {
    releaseButtons();
    if (window_ != nullptr) QTest::mouseDClick(window_, Qt::LeftButton, {}, position_);
}

void InputSimulator::scrollWheel(int notches) const {
    if (window_ == nullptr) return;
    QWheelEvent event(position_, window_->mapToGlobal(position_), {}, {0, 120 * notches}, pressedButtons_, {},
                      Qt::NoScrollPhase, false);
    QCoreApplication::sendEvent(window_, &event);
}

void InputSimulator::pressKey(const QWidget& widget, QKeyCombination key) {
    QTest::keyClick(widget.window()->windowHandle(), key.key(), key.keyboardModifiers());
}

}  // namespace dn::test
