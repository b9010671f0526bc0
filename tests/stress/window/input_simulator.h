#pragma once

#include <QPointer>
#include <QWidget>
#include <QWindow>

namespace dn::test {

/// Simulates a mouse and a keyboard. Events are injected at the window-system level, so grabs, shortcuts, pop-ups and
/// modal dialogs determine the receiver. Any call may open a dialog or destroy the target widget.
class InputSimulator {
public:
    void moveMouse(const QWidget& widget, QPoint position);
    void pressButton(Qt::MouseButton button, Qt::KeyboardModifiers modifiers = {});
    /// Releases every pressed button.
    void releaseButtons();
    void click(const QWidget& widget, QPoint position, Qt::MouseButton button = Qt::LeftButton);
    void doubleClick();
    void scrollWheel(int notches) const;
    bool isButtonPressed() const { return pressedButtons_ != Qt::NoButton; }

    /// Sends a key click to the focus widget of `widget`'s window.
    static void pressKey(const QWidget& widget, QKeyCombination key);

private:
    QPointer<QWindow> window_;
    QPoint position_;
    Qt::MouseButtons pressedButtons_;
};

}  // namespace dn::test
