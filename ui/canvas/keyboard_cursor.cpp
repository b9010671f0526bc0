#include "ui/canvas/keyboard_cursor.h"

#include <QGuiApplication>
#include <QKeyEvent>
#include <QPainter>

#include "ui/canvas/canvas.h"
#include "ui/common/widgets/arrow_keys.h"

namespace dn::ui {
namespace {

// In screen pixels, so that zooming in makes the steps finer, down to one image pixel.
constexpr double smallCursorStep = 4;
constexpr int largeCursorStepFactor = 10;
constexpr double cursorEdgeMargin = 8;

QRectF computeCursorBounds(const Canvas& canvas) {
    return QRectF(canvas.rect()).marginsRemoved(QMarginsF() + cursorEdgeMargin);
}

QPointF clampToRect(const QRectF& bounds, QPointF position) {
    return {std::clamp(position.x(), bounds.left(), bounds.right()),
            std::clamp(position.y(), bounds.top(), bounds.bottom())};
}

/// Clamps `pixel` to at most one pixel outside the image, so that a box can include the image border.
Point clampCursorPixel(const Canvas& canvas, Point pixel) {
    const Size size = canvas.image()->image()->size();
    return {std::clamp(pixel.x, -1, size.width), std::clamp(pixel.y, -1, size.height)};
}

Point mapToCursorPixel(const Canvas& canvas, QPointF position) {
    const PointF imagePosition = canvas.viewport().mapToImage(position);
    return clampCursorPixel(canvas, {qFloor(imagePosition.x), qFloor(imagePosition.y)});
}

}  // namespace

KeyboardCursor::KeyboardCursor(Canvas& canvas) : Layer(&canvas), canvas_(canvas) {
    canvas.installEventFilter(this);
    connect(&canvas, &Canvas::viewChanged, this, &KeyboardCursor::keepInView);
    connect(&canvas, &Canvas::imageChanged, this, [this] {
        setButtonDown(false);
        keepInView();
    });
}

std::optional<QPointF> KeyboardCursor::position() const {
    if (!pixel_) return std::nullopt;
    return canvas_.viewport().mapToWidget(PointF{pixel_->x + 0.5, pixel_->y + 0.5});
}

void KeyboardCursor::sendRightClick() {
    if (tryActivate() || !pixel_) return;
    sendMouseEvent(QEvent::MouseButtonPress, Qt::RightButton);
    sendMouseEvent(QEvent::MouseButtonRelease, Qt::RightButton);
}

void KeyboardCursor::toggleLeftButton() {
    if (!tryActivate() && pixel_) setButtonDown(!buttonDown_);
}

void KeyboardCursor::paint(QPainter& painter, const Viewport& /*view*/) const {
    if (!pixel_ || !canvas_.hasFocus()) return;
    const QPointF center = *position();
    for (const QPen& pen : {QPen(Qt::black, 4), QPen(QColor(0xffd21e), 2)}) {
        painter.setPen(pen);
        painter.setBrush(buttonDown_ ? pen.brush() : QBrush());
        painter.drawEllipse(center, 5, 5);
        for (const QPointF direction : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)})
            painter.drawLine(center + 6 * direction, center + 14 * direction);
    }
}

bool KeyboardCursor::eventFilter(QObject* /*watched*/, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress) return handleKeyPress(*static_cast<QKeyEvent*>(event));
    if (type == QEvent::KeyRelease) {
        const auto* key = static_cast<QKeyEvent*>(event);
        if (key->key() == Qt::Key_Space && !key->isAutoRepeat()) setButtonDown(false);
    }
    // After a focus change the key release goes to another widget, so release the button now.
    if (type == QEvent::FocusOut) setButtonDown(false);
    if (pixel_ && event->spontaneous() && (type == QEvent::MouseMove || type == QEvent::MouseButtonPress)) {
        setButtonDown(false);
        pixel_.reset();
        emit changed();
    }
    return false;
}

bool KeyboardCursor::handleKeyPress(const QKeyEvent& key) {
    if (key.key() == Qt::Key_Space && pixel_) {
        if (!key.isAutoRepeat()) setButtonDown(true, key.modifiers());
        return true;
    }
    if (getArrowDirection(key).isNull() || key.modifiers().testFlag(Qt::ControlModifier)) return false;
    if (!tryActivate() && pixel_) moveByStep(getArrowDirection(key), key.modifiers().testFlag(Qt::ShiftModifier));
    return true;
}

bool KeyboardCursor::tryActivate() {
    if (pixel_ || !canvas_.image()) return false;
    // During a mouse drag or pan, the synthetic move events would become part of that gesture.
    if (canvas_.isPanning() || QGuiApplication::mouseButtons() != Qt::NoButton) return false;
    const QPointF start = canvas_.underMouse() ? canvas_.mapFromGlobal(QCursor::pos()) : canvas_.rect().center();
    pixel_ = mapToCursorPixel(canvas_, start);
    keepInView();
    emit activated();
    return true;
}

void KeyboardCursor::moveByStep(QPoint direction, bool isLargeStep) {
    if (!canvas_.image()) return;
    const Viewport view = canvas_.viewport();
    const int stepLength =
        std::max(1, qRound(smallCursorStep / view.scale)) * (isLargeStep ? largeCursorStepFactor : 1);
    pixel_ =
        clampCursorPixel(canvas_, {pixel_->x + direction.x() * stepLength, pixel_->y + direction.y() * stepLength});
    const QPointF overshoot = *position() - clampToRect(computeCursorBounds(canvas_), *position());
    canvas_.setViewport({view.scale, view.origin + overshoot / view.scale});
    sendMouseEvent(QEvent::MouseMove);
}

void KeyboardCursor::keepInView() {
    if (!pixel_ || !canvas_.image()) return;
    const bool isInView = QRectF(canvas_.rect()).contains(*position());
    pixel_ = mapToCursorPixel(canvas_, isInView ? *position() : clampToRect(computeCursorBounds(canvas_), *position()));
    if (canvas_.hasFocus()) sendMouseEvent(QEvent::MouseMove);
}

void KeyboardCursor::setButtonDown(bool down, Qt::KeyboardModifiers modifiers) {
    if (std::exchange(buttonDown_, down) != down)
        sendMouseEvent(down ? QEvent::MouseButtonPress : QEvent::MouseButtonRelease, Qt::LeftButton, modifiers);
}

void KeyboardCursor::sendMouseEvent(QEvent::Type type, Qt::MouseButton button, Qt::KeyboardModifiers modifiers) {
    // The real mouse may have deactivated the cursor while a press handler was showing a dialog.
    if (!pixel_) return;
    Qt::MouseButtons buttons = buttonDown_ ? Qt::LeftButton : Qt::NoButton;
    if (type == QEvent::MouseButtonPress) buttons |= button;
    QMouseEvent event(type, *position(), canvas_.mapToGlobal(*position()), button, buttons, modifiers);
    emit changed();
    QCoreApplication::sendEvent(&canvas_, &event);
}

}  // namespace dn::ui
