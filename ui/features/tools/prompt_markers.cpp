#include "ui/features/tools/prompt_markers.h"

#include <QPainter>

#include "ui/canvas/markers.h"
#include "ui/shell/tool.h"

namespace dn::ui {
namespace {

void drawPointMarker(QPainter& painter, const Viewport& view, Point pixel, bool isPositive) {
    const QPointF position = view.mapToWidget(PointF{pixel.x + 0.5, pixel.y + 0.5});
    drawHandle(painter, position, isPositive ? QColor(0x1f9d55) : QColor(0xd63b30), 7);
    painter.drawLine(position - QPointF(3, 0), position + QPointF(3, 0));
    if (isPositive) painter.drawLine(position - QPointF(0, 3), position + QPointF(0, 3));
}

}  // namespace

std::array<PointF, 4> getBoxCorners(const Box& box) {
    const auto makePoint = [](double x, double y) { return PointF{x, y}; };
    return {makePoint(box.x0, box.y0), makePoint(box.x1, box.y0), makePoint(box.x1, box.y1), makePoint(box.x0, box.y1)};
}

void drawPromptMarkers(QPainter& painter, const Viewport& view, const Prompt& prompt) {
    if (prompt.box) {
        QPainterPath outline;
        outline.addRect(view.mapToWidget(*prompt.box));
        drawGuide(painter, outline, Qt::white);
        for (const PointF corner : getBoxCorners(*prompt.box))
            drawHandle(painter, view.mapToWidget(corner), Qt::darkGray, 3);
    }
    for (const Point pixel : prompt.include) drawPointMarker(painter, view, pixel, true);
    for (const Point pixel : prompt.exclude) drawPointMarker(painter, view, pixel, false);
}

void drawAlignmentLines(QPainter& painter, QPointF position, QSize widgetSize) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.fillRect(QRectF(0, position.y(), widgetSize.width(), 1), QColor(255, 255, 255, 90));
    painter.fillRect(QRectF(position.x(), 0, 1, widgetSize.height()), QColor(255, 255, 255, 90));
    painter.setRenderHint(QPainter::Antialiasing);
}

void drawCaptionAbove(QPainter& painter, const QRectF& box, const QString& caption) {
    const QRect captionRect = computeTagRect(painter, box, caption);
    drawTag(painter, captionRect.translated(0, -std::min(captionRect.top(), captionRect.height() + 4)), caption, true);
}

}  // namespace dn::ui
