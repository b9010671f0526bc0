#pragma once

#include <QImage>
#include <QPointer>
#include <QWidget>
#include <map>

#include "core/image/pyramid.h"
#include "ui/canvas/layer.h"

namespace dn::ui {

class KeyboardCursor;

/// Displays an image and its layers, handles zoom and pan, and emits all other mouse input as signals. It is
/// independent of the project model and repaints only the exposed region.
class Canvas : public QWidget {
    Q_OBJECT

public:
    explicit Canvas(QWidget* parent = nullptr);

    /// Fits the image to the view, unless the previous image had the same size, in which case the viewport is
    /// preserved. `pyramid` may be null.
    void setImage(std::shared_ptr<const ImagePyramid> pyramid);
    const std::shared_ptr<const ImagePyramid>& image() const { return pyramid_; }

    /// Sets the plain text that is displayed when there is no image.
    void setPlaceholder(const QString& text);

    const ToneAdjustment& tone() const { return tone_; }
    void setTone(const ToneAdjustment& tone);

    /// Does not take ownership of `layer`. Layers are drawn in ascending `level`.
    void addLayer(Layer* layer, int level);

    const Viewport& viewport() const { return viewport_; }
    void setViewport(const Viewport& view);
    void fitToView();
    void zoomTo(const Box& box);
    /// Widens the view, if necessary, until it contains `box` too.
    void zoomOutTo(const Box& box);
    /// Zooms around the keyboard cursor if it is visible, otherwise around the widget's center.
    void zoomBy(double factor);
    void zoomBy(double factor, QPointF anchor);

    /// Whether a drag would currently pan the view.
    bool isPanning() const { return spaceHeld_ || panButton_ != Qt::NoButton; }

    /// The part of the image that is on screen.
    Box visibleBox() const;

    /// Keeps this canvas's image, tone and viewport equal to those of `source`, for side-by-side comparison.
    void synchronizeWith(Canvas& source);

    void setToolCursor(const QCursor& cursor);
    KeyboardCursor& keyboardCursor() const { return *keyboardCursor_; }

signals:
    void pressed(const dn::ui::PointerEvent& pointer);
    void moved(const dn::ui::PointerEvent& pointer);
    void released(const dn::ui::PointerEvent& pointer);
    /// Emitted instead of the second pressed().
    void doubleClicked(const dn::ui::PointerEvent& pointer);
    void pointerLeft();
    void viewChanged();
    /// Emitted when the image or the tone changes.
    void imageChanged();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;

private:
    PointerEvent makePointerEvent(const QMouseEvent& event) const;
    Viewport computeFitViewport(const Box& box) const;
    void drawPixels(QPainter& painter, const QRect& exposed);
    void setSpaceHeld(bool held);
    void updateCursor();

    std::shared_ptr<const ImagePyramid> pyramid_;
    std::multimap<int, QPointer<Layer>> layers_;
    Viewport viewport_;
    ToneAdjustment tone_;
    QString placeholder_;
    QImage backBuffer_;
    QCursor toolCursor_;
    KeyboardCursor* keyboardCursor_;
    bool autoFit_ = true;
    bool spaceHeld_ = false;
    Qt::MouseButton panButton_ = Qt::NoButton;
    QPointF lastPanPosition_;
};

}  // namespace dn::ui
