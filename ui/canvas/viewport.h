#pragma once

#include <QPointF>
#include <QRectF>

#include "core/project/editing/region.h"

namespace dn::ui {

/// The transform between image coordinates and the widget coordinates of a canvas.
struct Viewport {
    double scale = 1;  ///< Widget pixels per image pixel.
    QPointF origin;    ///< Image coordinates of the widget's top-left corner.

    PointF mapToImage(QPointF widgetPosition) const {
        return {origin.x() + widgetPosition.x() / scale, origin.y() + widgetPosition.y() / scale};
    }
    QPointF mapToWidget(PointF imagePosition) const {
        return (QPointF(imagePosition.x, imagePosition.y) - origin) * scale;
    }

    QRectF mapToWidget(const Box& box) const {
        return {(QPointF(box.x0, box.y0) - origin) * scale, (QPointF(box.x1, box.y1) - origin) * scale};
    }

    bool operator==(const Viewport&) const = default;
};

/// A mouse event on a canvas. The position may be outside the image.
struct PointerEvent {
    QPointF widgetPosition;
    PointF imagePosition;
    Point pixel;
    Qt::MouseButton button = Qt::NoButton;  ///< The button that was pressed or released.
    Qt::MouseButtons buttons;
    Qt::KeyboardModifiers modifiers;
};

}  // namespace dn::ui
