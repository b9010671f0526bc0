#pragma once

#include <QRectF>
#include <QString>

#include "core/domain/class_table.h"

class QPainter;

namespace dn::ui {

// Markers that tools and stage views draw over an image, in widget coordinates. Each is visible on both light and dark
// pixels.

void drawBox(QPainter& painter, const QRectF& box, double opacity, bool solid);
void drawSelectedBox(QPainter& painter, const QRectF& box, const QString& caption, bool solid);

/// Returns the rectangle for a box's caption, inside the top-left corner of `box`.
QRect computeTagRect(const QPainter& painter, const QRectF& box, const QString& caption);
void drawTag(QPainter& painter, const QRect& rect, const QString& caption, bool selected);

void drawCrosshair(QPainter& painter, QPointF center);

/// Draws a legend of `classes` in the top-left corner of the widget.
void drawLegend(QPainter& painter, const QString& title, const ClassTable& classes);

}  // namespace dn::ui
