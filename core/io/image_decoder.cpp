#include "core/io/image_decoder.h"

#include <QDataStream>
#include <QLoggingCategory>
#include <mutex>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/platform/qt_path.h"

namespace dn {
namespace {

/// Returns a copy of the TIFF header with the offset of the first directory set to `offset`.
QByteArray makeTiffHeader(const QByteArray& originalHeader, quint64 offset) {
    const bool isBigTiff = originalHeader.left(4).contains(char{43});
    QByteArray header = originalHeader.left(isBigTiff ? 8 : 4);
    QDataStream stream(&header, QIODevice::Append);
    stream.setByteOrder(originalHeader.startsWith("II") ? QDataStream::LittleEndian : QDataStream::BigEndian);
    if (isBigTiff) {
        stream << offset;
    } else {
        stream << static_cast<quint32>(offset);
    }
    return header;
}

}  // namespace

qint64 ImageDecoder::TruncationDetectingFile::readData(char* data, qint64 maxSize) {
    const qint64 position = pos();
    const qint64 bytesRead = QFile::readData(data, maxSize);
    if (bytesRead > 0 && position < headerOverride.size())
        std::copy_n(headerOverride.constData() + position,
                    std::min<qint64>(bytesRead, headerOverride.size() - position), data);
    hadShortRead = hadShortRead || bytesRead < maxSize;
    hadEmptyRead = hadEmptyRead || (maxSize > 0 && bytesRead <= 0);
    return bytesRead;
}

ImageDecoder::ImageDecoder(const std::filesystem::path& image)
    : ImageDecoder(ImageLocation::resolve(image, TiffPageMode::images)) {}

ImageDecoder::ImageDecoder(const std::filesystem::path& file, TiffDirectory directory)
    : file_(file), input_(toQString(file)) {
    static std::once_flag once;
    std::call_once(once, [] {
        QImageReader::setAllocationLimit(0);  // maxImagePixels is enforced instead.
        // libpng warns about harmless color profiles, without naming the file.
        QLoggingCategory::setFilterRules("qt.gui.imageio=false");
    });

    if (!input_.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        throw Error(file, i18n::tr("cannot be read: {}", input_.errorString().toStdString()));
    }
    if (input_.size() == 0) throw Error(file, i18n::tr("is an empty file"));
    header_ = input_.read(32);
    if (directory.index > 0 && directory.offset == 0) {
        throw Error(file, i18n::tr("is truncated, or has no TIFF directory, from page {} on", directory.index + 1));
    }
    // QImageReader::jumpToImage would read the directory of every page on each call.
    if (directory.index > 0) input_.headerOverride = makeTiffHeader(header_, directory.offset);
    input_.reset();
    reader_.setDevice(&input_);
    reader_.setDecideFormatFromContent(true);
    reader_.setAutoTransform(true);
    if (!reader_.canRead()) throw Error(file, i18n::tr("is not a JPEG, PNG, TIFF, BMP or WebP image"));
    format_ = reader_.format();
    storedSize_ = reader_.size();
    if (storedSize_.isEmpty()) throw Error(file, i18n::tr("is corrupt or truncated: the header cannot be read"));
    requireAllowedSize(file, size());
}

Size ImageDecoder::size() const {
    const bool isRotated90 = reader_.transformation().testFlag(QImageIOHandler::TransformationRotate90);
    return isRotated90 ? Size{storedSize_.height(), storedSize_.width()}
                       : Size{storedSize_.width(), storedSize_.height()};
}

bool ImageDecoder::isHighBitDepth() const {
    const QImage::Format format = reader_.imageFormat();
    return format == QImage::Format_Grayscale16 || QImage::toPixelFormat(format).bitsPerPixel() > 32;
}

QImage ImageDecoder::decode(int minSide) {
    const int downscaleFactor = minSide > 0 ? std::max(storedSize_.width(), storedSize_.height()) / minSide : 1;
    if (isJpeg() && downscaleFactor > 1) {
        reader_.setScaledSize(
            storedSize_.scaled(minSide, minSide, Qt::KeepAspectRatioByExpanding).boundedTo(storedSize_));
    }
    input_.hadShortRead = input_.hadEmptyRead = false;
    QImage image = reader_.read();
    const bool isTruncated = (isJpeg() && input_.hadEmptyRead) || (format_ == "bmp" && input_.hadShortRead);
    // Qt does not distinguish an allocation failure from a corrupt file.
    constexpr std::int64_t largeImagePixels = 32'000'000;
    if (image.isNull() && size().area() > largeImagePixels)
        throw Error(file_, i18n::tr("is corrupt, or too large for the available memory"));
    if (image.isNull() && format_ == "tiff") {
        throw Error(file_,
                    i18n::tr("is corrupt, or is a TIFF with 32-bit samples; at most 16 bits per sample are supported"));
    }
    if (image.isNull() || isTruncated) throw Error(file_, i18n::tr("is corrupt or truncated"));
    return image;
}

void requireAllowedSize(const std::filesystem::path& file, Size size) {
    if (size.area() <= maxImagePixels) return;
    throw Error(file, i18n::tr("is {} x {} pixels, which exceeds the limit of {} megapixels", size.width, size.height,
                               maxImagePixels / 1'000'000));
}

void requireAllowedChannels(const std::filesystem::path& file, std::int64_t channelCount) {
    if (channelCount <= maxChannels) return;
    throw Error(file, i18n::tr("has {} channels, which exceeds the limit of {}; if they are pages, read them as images",
                               channelCount, maxChannels));
}

}  // namespace dn
