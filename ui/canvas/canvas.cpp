#include "ui/canvas/canvas.h"

#include <QApplication>
#include <QMouseEvent>
#include <QPainter>
#include <cmath>

#include "ui/canvas/keyboard_cursor.h"
#include "ui/common/widgets/arrow_keys.h"

namespace dn::ui {
namespace {

constexpr QRgb canvasBackgroundColor = 0xff17181b;
constexpr double maxZoomScale = 64;
constexpr double fitMargin = 12;
constexpr int repaintMargin = 8;

}  // namespace

Canvas::Canvas(QWidget* parent) : QWidget(parent), keyboardCursor_(new KeyboardCursor(*this)) {
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(160, 120);
    setAccessibleName(tr("Image"));
    setAccessibleDescription(tr("Arrows move a cursor, and Space clicks."));
    addLayer(keyboardCursor_, Layer::cursorLevel);
}

void Canvas::setImage(std::shared_ptr<const ImagePyramid> pyramid) {
    const bool sameSize = pyramid && pyramid_ && pyramid->image()->size() == pyramid_->image()->size();
    pyramid_ = std::move(pyramid);
    if (!sameSize) fitToView();
    update();
    emit imageChanged();
}

void Canvas::setPlaceholder(const QString& text) {
    placeholder_ = text;
    update();
}

void Canvas::setTone(const ToneAdjustment& tone) {
    tone_ = tone;
    update();
    emit imageChanged();
}

void Canvas::addLayer(Layer* layer, int level) {
    layers_.emplace(level, layer);
    connect(layer, &Layer::changed, this, qOverload<>(&QWidget::update));
    connect(layer, &QObject::destroyed, this, qOverload<>(&QWidget::update));
    connect(layer, &Layer::regionChanged, this, [this](const Box& box) {
        const QRectF dirtyRect = viewport_.mapToWidget(box).marginsAdded(QMarginsF() + repaintMargin);
        if (!box.empty()) update(dirtyRect.intersected(rect()).toAlignedRect());
    });
    update();
}

void Canvas::setViewport(const Viewport& view) {
    if (view == viewport_) return;
    viewport_ = view;
    autoFit_ = false;
    update();
    emit viewChanged();
}

Viewport Canvas::computeFitViewport(const Box& box) const {
    const double scale =
        std::min({(width() - 2 * fitMargin) / box.width(), (height() - 2 * fitMargin) / box.height(), maxZoomScale});
    return {scale, QPointF(box.x0 + box.x1, box.y0 + box.y1) / 2 - QPointF(width(), height()) / (2 * scale)};
}

void Canvas::fitToView() {
    if (pyramid_) setViewport(computeFitViewport(pyramid_->image()->bounds()));
    autoFit_ = true;
}

void Canvas::zoomTo(const Box& box) {
    if (!box.empty()) setViewport(computeFitViewport(box));
}

void Canvas::zoomOutTo(const Box& box) {
    const Box extendedBox = unite(visibleBox(), box);
    if (!pyramid_ || extendedBox == visibleBox()) return;
    if (extendedBox == pyramid_->image()->bounds()) return fitToView();
    zoomTo(extendedBox);
}

void Canvas::zoomBy(double factor) { zoomBy(factor, keyboardCursor_->position().value_or(QRectF(rect()).center())); }

void Canvas::zoomBy(double factor, QPointF anchor) {
    if (!pyramid_) return;
    const double minScale = std::min(1.0, computeFitViewport(pyramid_->image()->bounds()).scale / 2);
    const double scale = std::clamp(viewport_.scale * factor, minScale, maxZoomScale);
    setViewport({scale, viewport_.origin + anchor / viewport_.scale - anchor / scale});
}

Box Canvas::visibleBox() const {
    if (!pyramid_) return {};
    const QRect visibleRect = QRectF(viewport_.origin, QSizeF(size()) / viewport_.scale).toAlignedRect();
    return intersect(
        Box::fromSize({visibleRect.width(), visibleRect.height()}).translated(visibleRect.x(), visibleRect.y()),
        pyramid_->image()->bounds());
}

void Canvas::synchronizeWith(Canvas& source) {
    const auto copyState = [this, &source] {
        pyramid_ = source.pyramid_;
        tone_ = source.tone_;
        viewport_ = source.viewport_;
        autoFit_ = false;
        update();
    };
    connect(&source, &Canvas::imageChanged, this, copyState);
    connect(&source, &Canvas::viewChanged, this, copyState);
    connect(this, &Canvas::viewChanged, &source, [this, &source] { source.setViewport(viewport_); });
    copyState();
}

void Canvas::setToolCursor(const QCursor& cursor) {
    toolCursor_ = cursor;
    updateCursor();
}

void Canvas::updateCursor() {
    if (panButton_ != Qt::NoButton) {
        setCursor(Qt::ClosedHandCursor);
    } else {
        setCursor(spaceHeld_ ? Qt::OpenHandCursor : toolCursor_);
    }
}

void Canvas::setSpaceHeld(bool held) {
    spaceHeld_ = held;
    updateCursor();
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::Leave) emit pointerLeft();
    if (event->type() == QEvent::FocusOut) setSpaceHeld(false);
    if (event->type() == QEvent::Enter) {
        // Take the focus on hover so that Space and Enter reach the canvas, unless a text input has the focus.
        const QWidget* focused = QApplication::focusWidget();
        if (focused == nullptr || !focused->testAttribute(Qt::WA_InputMethodEnabled)) setFocus(Qt::MouseFocusReason);
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) zoomBy(1 + gesture->value(), gesture->position());
    }
    return QWidget::event(event);
}

void Canvas::paintEvent(QPaintEvent* event) {
    QPainter painter(this);
    if (!pyramid_) {
        painter.fillRect(rect(), canvasBackgroundColor);
        painter.setPen(Qt::lightGray);
        painter.drawText(rect().marginsRemoved(QMargins() + 40), Qt::AlignCenter | Qt::TextWordWrap, placeholder_);
        return;
    }
    drawPixels(painter, event->rect());
    painter.setRenderHint(QPainter::Antialiasing);
    for (const auto& [level, layer] : layers_) {
        if (layer == nullptr || !layer->isVisible()) continue;
        painter.save();
        layer->paint(painter, viewport_);
        painter.restore();
    }
}

void Canvas::drawPixels(QPainter& painter, const QRect& exposed) {
    const double pixelRatio = devicePixelRatioF();
    const QSize bufferSize(qCeil(width() * pixelRatio), qCeil(height() * pixelRatio));
    if (backBuffer_.size() != bufferSize) backBuffer_ = QImage(bufferSize, QImage::Format_RGB32);
    const QRect dirtyRect =
        QRectF(QPointF(exposed.topLeft()) * pixelRatio, QSizeF(exposed.size()) * pixelRatio).toAlignedRect() &
        backBuffer_.rect();
    const RenderTarget frame{
        reinterpret_cast<std::uint32_t*>(backBuffer_.bits()),
        backBuffer_.width(),
        Box::fromSize({dirtyRect.width(), dirtyRect.height()}).translated(dirtyRect.x(), dirtyRect.y()),
        viewport_.scale * pixelRatio,
        viewport_.origin.x(),
        viewport_.origin.y()};

    if (frame.mapToScreenArea(pyramid_->image()->bounds()) != frame.area) {
        for (int y = frame.area.y0; y < frame.area.y1; ++y)
            std::fill_n(frame.row(y) + dirtyRect.x(), dirtyRect.width(), canvasBackgroundColor);
    }
    pyramid_->draw(frame, tone_);
    for (const auto& [level, layer] : layers_) {
        if (layer != nullptr && layer->isVisible()) layer->blend(frame);
    }
    painter.drawImage(QRectF(QPointF(dirtyRect.topLeft()) / pixelRatio, QSizeF(dirtyRect.size()) / pixelRatio),
                      backBuffer_, dirtyRect);
}

void Canvas::resizeEvent(QResizeEvent* /*event*/) {
    if (autoFit_) fitToView();
}

PointerEvent Canvas::makePointerEvent(const QMouseEvent& event) const {
    const PointF spot = viewport_.mapToImage(event.position());
    return {event.position(), spot, {qFloor(spot.x), qFloor(spot.y)}, event.button(), event.buttons(),
            event.modifiers()};
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (!pyramid_ || panButton_ != Qt::NoButton) return;
    if (event->button() == Qt::MiddleButton || spaceHeld_) {
        panButton_ = event->button();
        lastPanPosition_ = event->position();
        updateCursor();
    } else if (event->type() == QEvent::MouseButtonDblClick) {
        emit doubleClicked(makePointerEvent(*event));
    } else {
        emit pressed(makePointerEvent(*event));
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    if (!pyramid_) return;
    if (panButton_ == Qt::NoButton) {
        emit moved(makePointerEvent(*event));
        return;
    }
    const QPointF offset = event->position() - std::exchange(lastPanPosition_, event->position());
    setViewport({viewport_.scale, viewport_.origin - offset / viewport_.scale});
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (event->button() == panButton_) {
        panButton_ = Qt::NoButton;
        updateCursor();
    } else if (pyramid_) {
        emit released(makePointerEvent(*event));
    }
}

void Canvas::wheelEvent(QWheelEvent* event) {
    zoomBy(std::pow(1.25, event->angleDelta().y() / 120.0), event->position());
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    // Arrow keys arrive here only with Ctrl; otherwise KeyboardCursor consumes them.
    const QPointF offset(getArrowDirection(*event).x() * width(), getArrowDirection(*event).y() * height());
    event->setAccepted(event->key() == Qt::Key_Space || !offset.isNull());
    if (event->key() == Qt::Key_Space) setSpaceHeld(true);
    // With Shift, pan by 90% of the view per key press, for scanning a large image.
    const double panFraction = event->modifiers().testFlag(Qt::ShiftModifier) ? 0.9 : 0.125;
    setViewport({viewport_.scale, viewport_.origin + offset * panFraction / viewport_.scale});
}

void Canvas::keyReleaseEvent(QKeyEvent* event) {
    event->setAccepted(event->key() == Qt::Key_Space);
    if (event->isAccepted() && !event->isAutoRepeat()) setSpaceHeld(false);
}

}  // namespace dn::ui
