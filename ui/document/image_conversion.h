#pragma once

#include <QImage>
#include <cstring>

#include "core/domain/raster.h"

namespace dn::ui {

// Conversions between dn::Image and QImage. They copy the pixels and may be called on any thread.

/// The result has QImage::Format_RGB32, so it can back a RenderTarget.
inline QImage toQImage(const Image& image) {
    return QImage(&image.data()->r, image.width(), image.height(), qsizetype{3} * image.width(), QImage::Format_RGB888)
        .convertToFormat(QImage::Format_RGB32);
}

inline Image fromQImage(const QImage& source) {
    const QImage packed = source.convertToFormat(QImage::Format_RGB888);
    Image image({packed.width(), packed.height()});
    for (int y = 0; y < image.height(); ++y)
        std::memcpy(&image.row(y)->r, packed.constScanLine(y), sizeof(Rgb) * image.width());
    return image;
}

}  // namespace dn::ui
