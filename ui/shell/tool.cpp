#include "ui/shell/tool.h"

#include <QPainter>

namespace dn::ui {

void drawGuide(QPainter& painter, const QPainterPath& path, const QColor& color, Qt::PenStyle style) {
    painter.strokePath(path, QPen(QColor(0, 0, 0, 150), 3));
    painter.strokePath(path, QPen(color, 1.4, style));
}

QPainterPath makePolylinePath(std::span<const PointF> points, const Viewport& view) {
    if (points.empty()) return {};
    QPainterPath path(view.mapToWidget(points.front()));
    for (const PointF point : points) path.lineTo(view.mapToWidget(point));
    return path;
}

void drawHandle(QPainter& painter, QPointF position, const QColor& color, double radius) {
    painter.setPen(QPen(Qt::white, 1.5));
    painter.setBrush(color);
    painter.drawEllipse(position, radius, radius);
}

Box makeBoxFromCorners(PointF from, PointF to) {
    const auto [x0, x1] = std::minmax({qRound(from.x), qRound(to.x)});
    const auto [y0, y1] = std::minmax({qRound(from.y), qRound(to.y)});
    return {x0, y0, x1, y1};
}

bool isDrag(QPointF from, QPointF to) { return QLineF(from, to).length() > 5; }

}  // namespace dn::ui
