#include "ui/features/inspector/image_strip.h"

#include <QPainter>

namespace dn::ui {
namespace {

constexpr int tileGap = 4;

int divideRoundingUp(int numerator, int denominator) { return (numerator + denominator - 1) / denominator; }

}  // namespace

ImageStrip::ImageStrip() {
    setMinimumSize(200, 90);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    QFont captionFont = font();
    captionFont.setPointSizeF(captionFont.pointSizeF() * 0.85);
    setFont(captionFont);
}

void ImageStrip::setTiles(std::vector<Tile> tiles) {
    tiles_ = std::move(tiles);
    update();
}

void ImageStrip::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    drawTiles(painter, size());
}

QImage ImageStrip::renderContactSheet() const {
    constexpr int tileSize = 224;
    const int count = static_cast<int>(tiles_.size());
    if (count == 0) return {};
    const int columns = divideRoundingUp(count, divideRoundingUp(count, 6));
    QImage image(columns * (tileSize + tileGap),
                 divideRoundingUp(count, columns) * (tileSize + tileGap + fontMetrics().height()),
                 QImage::Format_RGB32);
    image.fill(Qt::white);
    QPainter painter(&image);
    painter.setFont(font());
    drawTiles(painter, image.size());
    return image;
}

void ImageStrip::drawTiles(QPainter& painter, QSize size) const {
    const int count = static_cast<int>(tiles_.size());
    const int captionHeight = fontMetrics().height();
    int columns = 1;
    int tileSize = 0;
    for (int candidateColumns = 1; candidateColumns <= count; ++candidateColumns) {
        const int candidateSize = std::min(size.width() / candidateColumns,
                                           size.height() / divideRoundingUp(count, candidateColumns) - captionHeight) -
                                  tileGap;
        if (candidateSize <= tileSize) continue;
        tileSize = candidateSize;
        columns = candidateColumns;
    }
    for (int i = 0; i < count; ++i) {
        const QRect tileRect(i % columns * (tileSize + tileGap), i / columns * (tileSize + tileGap + captionHeight),
                             tileSize, tileSize);
        painter.setRenderHint(QPainter::SmoothPixmapTransform, tiles_[i].smooth || tiles_[i].image.width() > tileSize);
        painter.drawImage(tileRect, tiles_[i].image);
        painter.drawText(QRect(tileRect.x(), tileRect.y() + tileSize, tileSize, captionHeight),
                         Qt::AlignCenter | Qt::TextDontClip,
                         fontMetrics().elidedText(tiles_[i].caption, Qt::ElideMiddle, tileSize));
    }
}

}  // namespace dn::ui
