#pragma once

#include <QFile>
#include <QImage>
#include <QImageReader>
#include <filesystem>

#include "core/domain/raster.h"
#include "core/io/pages.h"

namespace dn {

/// Opens an image file, detects its format from the content, and checks the size in its header against maxImagePixels.
/// All pixel reads in core/io use this class, so they agree on orientation and on what counts as corrupt.
class ImageDecoder {
public:
    /// Opens the first page of `image`, which may be a virtual file name (see pages.h).
    explicit ImageDecoder(const std::filesystem::path& image);
    ImageDecoder(const std::filesystem::path& file, TiffDirectory directory);

    /// The size after EXIF orientation.
    Size size() const;
    bool hasExifTransform() const { return reader_.transformation() != QImageIOHandler::TransformationNone; }
    bool isTiff() const { return format_ == "tiff"; }
    bool isHighBitDepth() const;
    bool isJpeg() const { return format_ == "jpeg"; }

    /// The first bytes of the file.
    std::string_view header() const { return {header_.constData(), static_cast<std::size_t>(header_.size())}; }

    /// Returns the pixels with EXIF orientation applied, in the file's color model. If `minSide` > 0, a JPEG may be
    /// downscaled, but not below `minSide`.
    QImage decode(int minSide = 0);

private:
    explicit ImageDecoder(const ImageLocation& location) : ImageDecoder(location.file, location.directories.front()) {}

    /// Qt's JPEG and BMP readers silently pad a truncated file. A read past the end of the file reveals the truncation.
    class TruncationDetectingFile : public QFile {
    public:
        using QFile::QFile;
        bool hadShortRead = false;  ///< A read returned fewer bytes than requested.
        bool hadEmptyRead = false;  ///< A read returned no bytes.
        QByteArray headerOverride;  ///< Substituted for the first bytes of the file.

    protected:
        qint64 readData(char* data, qint64 maxSize) override;
    };

    std::filesystem::path file_;
    TruncationDetectingFile input_;
    QImageReader reader_;
    QSize storedSize_;
    QByteArray format_;
    QByteArray header_;
};

inline Rgb toRgb(QRgb color) {
    return {static_cast<std::uint8_t>(qRed(color)), static_cast<std::uint8_t>(qGreen(color)),
            static_cast<std::uint8_t>(qBlue(color))};
}

/// Copies the rows of `image` without their padding. `T` must have the layout of one pixel.
template <class T>
Raster<T> copyToRaster(const QImage& image) {
    Raster<T> raster({image.width(), image.height()});
    for (int y = 0; y < image.height(); ++y) {
        std::copy_n(reinterpret_cast<const T*>(image.constScanLine(y)), image.width(), raster.row(y));
    }
    return raster;
}

}  // namespace dn
