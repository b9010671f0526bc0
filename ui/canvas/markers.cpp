#include "ui/canvas/markers.h"

#include <QObject>
#include <QPainter>

#include "ui/common/formatting.h"

namespace dn::ui {
namespace {

constexpr QRgb proposalColor = 0xff50e6ff;
constexpr QRgb selectedBoxColor = 0xffffd21e;
constexpr QRgb captionBackgroundColor = 0xc8141414;

void drawOutlinedRect(QPainter& painter, const QRectF& box, const QPen& pen) {
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(QColor(0, 0, 0, pen.color().alpha() / 3), pen.widthF() + 2));
    painter.drawRect(box);
    painter.setPen(pen);
    painter.drawRect(box);
}

}  // namespace

void drawBox(QPainter& painter, const QRectF& box, double opacity, bool solid) {
    QColor color(solid ? proposalColor : 0xffffffff);
    color.setAlphaF(static_cast<float>(opacity));
    drawOutlinedRect(painter, box, QPen(color, 1, solid ? Qt::SolidLine : Qt::DashLine));
}

void drawSelectedBox(QPainter& painter, const QRectF& box, const QString& caption, bool solid) {
    drawOutlinedRect(painter, box, QPen(QColor(selectedBoxColor), 2, solid ? Qt::SolidLine : Qt::DashLine));
    drawTag(painter, computeTagRect(painter, box, caption), caption, true);
    painter.setPen(Qt::black);
    painter.setBrush(QColor(selectedBoxColor));
    for (const QPointF corner : {box.topLeft(), box.topRight(), box.bottomLeft(), box.bottomRight()}) {
        painter.drawRect(QRectF(corner - QPointF(3, 3), QSizeF(6, 6)));
    }
}

QRect computeTagRect(const QPainter& painter, const QRectF& box, const QString& caption) {
    return {box.topLeft().toPoint(), painter.fontMetrics().size(Qt::TextSingleLine, caption) + QSize(10, 0)};
}

void drawTag(QPainter& painter, const QRect& rect, const QString& caption, bool selected) {
    painter.fillRect(rect, QColor::fromRgba(selected ? selectedBoxColor : captionBackgroundColor));
    painter.setPen(selected ? QColor(Qt::black) : QColor(proposalColor));
    painter.drawText(rect, Qt::AlignCenter, caption);
}

void drawCrosshair(QPainter& painter, QPointF center) {
    for (const QPen& pen : {QPen(Qt::black, 3), QPen(Qt::white, 1)}) {
        painter.setPen(pen);
        for (const QPointF direction : {QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)}) {
            painter.drawLine(center + 3 * direction, center + 9 * direction);
        }
    }
}

void drawLegend(QPainter& painter, const QString& title, const ClassTable& classes) {
    constexpr int margin = 8;
    constexpr int maxNameWidth = 220;
    const QFontMetrics metrics = painter.fontMetrics();
    const int lineHeight = metrics.height() + 2;
    const auto maxRowCount = static_cast<std::size_t>(std::max(2, painter.window().height() / lineHeight / 3));
    const std::size_t listedCount = classes.size() > maxRowCount ? maxRowCount - 1 : classes.size();

    QStringList names;
    for (std::size_t i = 0; i < listedCount; ++i) {
        names << metrics.elidedText(QString::fromStdString(classes[i].name).simplified(), Qt::ElideRight, maxNameWidth);
    }
    if (listedCount < classes.size())
        names << QObject::tr("and %n more", nullptr, static_cast<int>(classes.size() - listedCount));
    int width = metrics.horizontalAdvance(title);
    for (const QString& name : names) width = std::max(width, lineHeight + metrics.horizontalAdvance(name));

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor::fromRgba(captionBackgroundColor));
    painter.drawRoundedRect(margin, margin, width + 2 * margin,
                            lineHeight * (1 + static_cast<int>(names.size())) + margin, 4, 4);
    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.setPen(Qt::white);
    QRect row(2 * margin, margin + margin / 2, width + margin, lineHeight);
    painter.drawText(row, Qt::AlignVCenter, title);
    for (std::size_t i = 0; const QString& name : names) {
        row.translate(0, lineHeight);
        painter.drawText(row.adjusted(lineHeight, 0, 0, 0), Qt::AlignVCenter, name);
        if (i == listedCount) break;
        painter.setBrush(toQColor(classes[i++].color));
        painter.drawRect(row.x(), row.y() + 3, lineHeight - 7, lineHeight - 7);
    }
}

}  // namespace dn::ui
