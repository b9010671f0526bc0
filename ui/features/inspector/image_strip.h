#pragma once

#include <QImage>
#include <QWidget>
#include <vector>

namespace dn::ui {

/// A grid of captioned square images, with the row count that maximizes their size.
class ImageStrip : public QWidget {
    Q_OBJECT

public:
    struct Tile {
        QString caption;
        QImage image;
        bool smooth = true;  ///< If false, upscaling uses nearest-neighbor, which shows the native resolution.
    };

    ImageStrip();

    void setTiles(std::vector<Tile> tiles);
    const std::vector<Tile>& tiles() const { return tiles_; }

    /// Renders all tiles on a white background, at a fixed size suitable for printing.
    QImage renderContactSheet() const;

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    void drawTiles(QPainter& painter, QSize size) const;

    std::vector<Tile> tiles_;
};

}  // namespace dn::ui
