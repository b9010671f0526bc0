#pragma once

#include <QEvent>
#include <optional>

#include "ui/canvas/layer.h"

class QKeyEvent;

namespace dn::ui {

class Canvas;

/// Emulates the mouse with the keyboard: the arrow keys move the cursor between pixels, and Space is the left button.
/// It sends synthetic mouse events to its canvas, so tools need no keyboard-specific code. It is active from the first
/// arrow key press until the real mouse moves.
class KeyboardCursor : public Layer {
    Q_OBJECT

public:
    explicit KeyboardCursor(Canvas& canvas);

    /// The cursor's image pixel, or nullopt while the cursor is inactive.
    const std::optional<Point>& pixel() const { return pixel_; }
    std::optional<QPointF> position() const;

    // If the cursor is inactive, these two functions only activate it.
    void sendRightClick();
    /// Presses or releases the left button, so that a drag does not require holding a key.
    void toggleLeftButton();

    void paint(QPainter& painter, const Viewport& view) const override;

signals:
    void activated();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    bool handleKeyPress(const QKeyEvent& key);
    bool tryActivate();
    void moveByStep(QPoint direction, bool isLargeStep);
    void keepInView();
    void setButtonDown(bool down, Qt::KeyboardModifiers modifiers = {});
    void sendMouseEvent(QEvent::Type type, Qt::MouseButton button = Qt::NoButton, Qt::KeyboardModifiers modifiers = {});

    Canvas& canvas_;
    std::optional<Point> pixel_;
    bool buttonDown_ = false;
};

}  // namespace dn::ui
