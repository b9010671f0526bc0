#include "core/io/image_file.h"

#include <QBuffer>
#include <QImageWriter>
#include <QThread>
#include <array>
#include <variant>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/io/image_decoder.h"
#include "core/io/intensity.h"
#include "core/platform/files.h"
#include "core/platform/qt_path.h"

namespace dn {
namespace {

// Without a QCoreApplication, Qt takes the first thread that creates a QObject for the main thread. If that is a worker
// thread, unloading the image plug-ins at exit uses its freed data. Static initialization runs on the real one.
[[maybe_unused]] const QThread* const qtMainThread = QThread::currentThread();

bool isHighBitDepthImage(const QImage& image) {
    return image.format() == QImage::Format_Grayscale16 || image.depth() > 32;
}

/// Alpha is discarded rather than blended, because the color values under it are valid data.
Image toRgbImage(QImage image) {
    if (image.format() != QImage::Format_RGB32) image.convertTo(QImage::Format_ARGB32);
    Image result({image.width(), image.height()});
    for (int y = 0; y < image.height(); ++y) {
        const std::span row(reinterpret_cast<const QRgb*>(image.constScanLine(y)), image.width());
        std::ranges::transform(row, result.row(y), toRgb);
    }
    return result;
}

template <class T>
ImagePlanes deinterleave(const QImage& image, int sampleStride, int channelCount) {
    ImagePlanes planes{.isHighBitDepth = sizeof(T) > 1, .isColor = channelCount > 1};
    for (int channel = 0; channel < channelCount; ++channel) {
        auto& plane = planes.channels.emplace_back(Size{image.width(), image.height()});
        for (int y = 0; y < image.height(); ++y) {
            const T* row = reinterpret_cast<const T*>(image.constScanLine(y)) + channel;
            for (int x = 0; x < image.width(); ++x) plane.at(x, y) = row[x * sampleStride];
        }
    }
    return planes;
}

ImagePlanes toPlanes(QImage image) {
    if (image.format() == QImage::Format_Grayscale16) return deinterleave<std::uint16_t>(image, 1, 1);
    if (image.format() == QImage::Format_Grayscale8) return deinterleave<std::uint8_t>(image, 1, 1);
    if (isHighBitDepthImage(image))
        return deinterleave<std::uint16_t>(std::move(image).convertToFormat(QImage::Format_RGBA64), 4, 3);
    return deinterleave<std::uint8_t>(std::move(image).convertToFormat(QImage::Format_RGBA8888), 4, 3);
}

/// A QImage if Qt decodes the page losslessly, and ImagePlanes otherwise.
using DecodedImage = std::variant<QImage, ImagePlanes>;

DecodedImage decodePage(const std::filesystem::path& file, TiffDirectory directory, int minSide = 0) {
    ImageDecoder decoder(file, directory);
    if (auto planes = decoder.isTiff() ? readTiffPlanes(file, directory) : std::nullopt) return std::move(*planes);
    QImage image = decoder.decode(minSide);
    if (isHighBitDepthImage(image)) return toPlanes(std::move(image));
    return image;
}

ImagePlanes toPlanes(DecodedImage page) {
    auto* image = std::get_if<QImage>(&page);
    return image != nullptr ? toPlanes(std::move(*image)) : std::get<ImagePlanes>(std::move(page));
}

ImagePlanes decodePlanes(const ImageLocation& location) {
    requireAllowedChannels(location.file, std::ssize(location.directories));
    ImagePlanes planes = toPlanes(decodePage(location.file, location.directories.front()));
    for (const TiffDirectory directory : std::span(location.directories).subspan(1)) {
        ImagePlanes page = toPlanes(decodePage(location.file, directory));
        if (planes.isColor || page.channels.size() > 1 || page.isHighBitDepth != planes.isHighBitDepth ||
            page.channels.front().size() != planes.channels.front().size()) {
            throw Error(
                location.file,
                i18n::tr(
                    "the pages cannot be channels, since they are not all greyscale with the same size and bit depth"));
        }
        planes.channels.push_back(std::move(page.channels.front()));
    }
    requireAllowedChannels(location.file, std::ssize(planes.channels));
    return planes;
}

DecodedImage decodeImage(const std::filesystem::path& file, TiffPageMode pageMode, int minSide = 0) {
    const ImageLocation location = ImageLocation::resolve(file, pageMode);
    if (location.directories.size() > 1) return decodePlanes(location);
    return decodePage(location.file, location.directories.front(), minSide);
}

Image decodeToRgb(const std::filesystem::path& file, const DecodeOptions& decodeOptions, int minSide) {
    DecodedImage decoded = decodeImage(file, decodeOptions.pageMode, minSide);
    if (auto* image = std::get_if<QImage>(&decoded)) return toRgbImage(std::move(*image));
    return renderPlanes(std::get<ImagePlanes>(decoded), decodeOptions.intensity);
}

void emitChannelMeans(const ImagePlanes& planes, const IntensityRowCallback& onRow) {
    std::vector<float> means(planes.channels.front().width());
    for (int y = 0; y < planes.channels.front().height(); ++y) {
        std::ranges::fill(means, 0.0F);
        for (const auto& plane : planes.channels)
            std::transform(means.begin(), means.end(), plane.row(y), means.begin(), std::plus());
        for (float& sum : means)
            sum = sum / static_cast<float>(planes.channels.size()) - static_cast<float>(planes.signedOffset);
        onRow(means);
    }
}

QImage wrapAsQImage(const Image& image) {
    return {reinterpret_cast<const uchar*>(image.data()), image.width(), image.height(), qsizetype{image.width()} * 3,
            QImage::Format_RGB888};
}

}  // namespace

bool hasImageExtension(const std::filesystem::path& file) {
    static constexpr std::array extensions{".jpg", ".jpeg", ".png", ".tif", ".tiff", ".bmp", ".webp"};
    return std::ranges::contains(extensions, getLowercaseExtension(file));
}

std::vector<std::filesystem::path> listImages(const std::filesystem::path& directory) {
    std::vector<std::filesystem::path> images;
    for (std::string& name : listFiles(directory)) {
        std::filesystem::path file(std::move(name));
        if (hasImageExtension(file)) images.push_back(std::move(file));
    }
    return images;
}

Size readImageSize(const std::filesystem::path& file) { return ImageDecoder(file).size(); }

bool hasExifTransform(const std::filesystem::path& file) { return ImageDecoder(file).hasExifTransform(); }

bool imageExists(const std::filesystem::path& file) {
    std::error_code absent;
    return std::filesystem::exists(ImageLocation::resolve(file, TiffPageMode::images).file, absent);
}

Image readImage(const std::filesystem::path& file, const DecodeOptions& decodeOptions) {
    return decodeToRgb(file, decodeOptions, 0);
}

Image readThumbnail(const std::filesystem::path& file, int maxSide, const DecodeOptions& decodeOptions) {
    Image image = decodeToRgb(file, decodeOptions, maxSide);
    if (image.bounds().longerSide() <= maxSide) return image;
    const QSize thumbnailSize =
        wrapAsQImage(image).size().scaled(maxSide, maxSide, Qt::KeepAspectRatio).expandedTo({1, 1});
    return toRgbImage(wrapAsQImage(image).scaled(thumbnailSize, Qt::IgnoreAspectRatio, Qt::SmoothTransformation));
}

ImagePlanes readPlanes(const std::filesystem::path& file, TiffPageMode pageMode) {
    return decodePlanes(ImageLocation::resolve(file, pageMode));
}

void readIntensities(const std::filesystem::path& file, TiffPageMode pageMode, const IntensityRowCallback& onRow) {
    const DecodedImage decoded = decodeImage(file, pageMode);
    const auto* image = std::get_if<QImage>(&decoded);
    if (image == nullptr) {
        emitChannelMeans(std::get<ImagePlanes>(decoded), onRow);
        return;
    }
    // Converts in chunks, since the planes of a whole color image would need 6 more bytes per pixel.
    constexpr int rowsPerChunk = 64;
    for (int top = 0; top < image->height(); top += rowsPerChunk)
        emitChannelMeans(toPlanes(image->copy(0, top, image->width(), std::min(rowsPerChunk, image->height() - top))),
                         onRow);
}

std::string readImageBytes(const std::filesystem::path& file, TiffPageMode pageMode) {
    const ImageLocation location = ImageLocation::resolve(file, pageMode);
    return location.isWholeFile ? readBytes(location.file) : encodeTiffChannels(decodePlanes(location));
}

std::string encodeImage(const std::filesystem::path& file, const Image& image) {
    if (!hasImageExtension(file)) throw Error(file, i18n::tr("must end in .png, .jpg, .tif, .bmp or .webp"));
    const std::string extension = getLowercaseExtension(file);
    QBuffer encoded;
    QImageWriter writer(&encoded, QByteArray::fromStdString(extension.substr(1)));
    if (extension != ".png") writer.setQuality(95);
    if (!writer.write(wrapAsQImage(image)))
        throw Error(file, i18n::tr("cannot be encoded: {}", writer.errorString().toStdString()));
    return encoded.data().toStdString();
}

void writeImage(const std::filesystem::path& file, const Image& image) {
    writeAtomically(file, encodeImage(file, image));
}

}  // namespace dn
