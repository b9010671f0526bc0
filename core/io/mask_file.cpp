#include "core/io/mask_file.h"

#include <QBuffer>
#include <limits>
#include <unordered_map>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/io/image_decoder.h"
#include "core/io/image_file.h"
#include "core/io/png_encoder.h"
#include "core/platform/files.h"

namespace dn {
namespace {

Raster<std::uint16_t> widenTo16Bit(const QImage& image) {
    Raster<std::uint16_t> values({image.width(), image.height()});
    for (int y = 0; y < image.height(); ++y) std::copy_n(image.constScanLine(y), image.width(), values.row(y));
    return values;
}

StoredMask indexMaskColors(const QImage& image, const std::filesystem::path& file) {
    StoredMask mask{StoredMask::Kind::color, Raster<std::uint16_t>({image.width(), image.height()}), {}};
    std::unordered_map<QRgb, std::uint16_t> indexByColor;
    for (int y = 0; y < image.height(); ++y) {
        const auto* row = reinterpret_cast<const QRgb*>(image.constScanLine(y));
        for (int x = 0, end = 0; x < image.width(); x = end) {
            while (end < image.width() && row[end] == row[x]) ++end;
            const auto [entry, isNew] = indexByColor.try_emplace(row[x] & RGB_MASK, indexByColor.size());
            if (isNew) mask.palette.push_back(toRgb(row[x]));
            if (indexByColor.size() > std::numeric_limits<std::uint16_t>::max()) {
                throw Error(file, i18n::tr("has more than 65,535 colours, so it is not a mask"));
            }
            std::fill_n(mask.values.row(y) + x, end - x, entry->second);
        }
    }
    return mask;
}

/// Detects an identity palette, which BMP, and PNG with a transparent level, use to store grayscale.
bool isGrayRamp(const std::vector<Rgb>& palette) {
    int level = 0;
    return palette.size() == 256 &&
           std::ranges::all_of(palette, [&](Rgb color) { return isGray(color) && color.r == level++; });
}

bool isPalettePng(std::string_view header) {
    constexpr std::size_t colorTypeOffset = 25;
    return header.starts_with("\x89PNG") && header.size() > colorTypeOffset && header[colorTypeOffset] == 3;
}

StoredMask toStoredMask(QImage image, std::string_view header, const std::filesystem::path& file) {
    if (image.depth() > 32) image.convertTo(QImage::Format_Grayscale16);
    if (image.format() == QImage::Format_Grayscale16) return {.values = copyToRaster<std::uint16_t>(image)};
    if (image.format() == QImage::Format_Grayscale8) return {.values = widenTo16Bit(image)};
    if (image.colorCount() == 0) return indexMaskColors(image.convertToFormat(QImage::Format_ARGB32), file);

    // Qt loads a 1-bit grayscale file with white at palette index 0.
    const bool isInverted =
        !isPalettePng(header) && image.colorTable() == QList<QRgb>{qRgb(255, 255, 255), qRgb(0, 0, 0)};
    image.convertTo(QImage::Format_Indexed8);
    StoredMask mask{StoredMask::Kind::indexed, widenTo16Bit(image), {}};
    for (const QRgb color : image.colorTable()) mask.palette.push_back(toRgb(color));
    if (isGrayRamp(mask.palette)) return {.values = std::move(mask.values)};
    if (isInverted) {
        for (std::uint16_t& value : mask.values.pixels()) value ^= 1U;
        std::ranges::reverse(mask.palette);
    }
    return mask;
}

/// JPEG compression adds intermediate values at edges, so only a binary mask can be recovered, by thresholding.
StoredMask binarizeJpegMask(const QImage& image, const std::filesystem::path& file) {
    StoredMask mask{.values = widenTo16Bit(image.convertToFormat(QImage::Format_Grayscale8))};
    const auto levels = mask.values.pixels();
    const auto darkNonzeroCount = std::ranges::count_if(levels, [](int level) { return level > 0 && level < 128; });
    const auto midtoneCount = std::ranges::count_if(levels, [](int level) { return level > 48 && level < 208; });
    const auto whiteCount = std::ranges::count_if(levels, [](int level) { return level >= 208; });
    if (midtoneCount > whiteCount / 5 || (whiteCount == 0 && darkNonzeroCount > 0)) {
        throw Error(file,
                    i18n::tr("is a JPEG, whose lossy compression has altered the mask values; save the mask as PNG"));
    }
    for (std::uint16_t& level : levels) level = level < 128 ? 0 : 255;
    return mask;
}

}  // namespace

StoredMask readStoredMask(const std::filesystem::path& file) {
    ImageDecoder decoder(file);
    return decoder.isJpeg() ? binarizeJpegMask(decoder.decode(), file)
                            : toStoredMask(decoder.decode(), decoder.header(), file);
}

StoredMask decodeStoredMask(std::string_view png) {
    const std::filesystem::path name = "the embedded mask";
    QBuffer input;
    input.setData(QByteArray(png.data(), std::ssize(png)));
    QImageReader reader(&input, "png");
    requireAllowedSize(name, {reader.size().width(), reader.size().height()});
    QImage image = reader.read();
    if (image.isNull()) throw Error(name, i18n::tr("is not a valid PNG, or is truncated"));
    return toStoredMask(std::move(image), png, name);
}

ObjectMap readObjectMap(const std::filesystem::path& file) {
    StoredMask mask = readStoredMask(file);
    if (mask.kind == StoredMask::Kind::color) {
        if (!std::ranges::all_of(mask.palette, isGray))
            throw Error(file, i18n::tr("contains colours; expected greyscale values or palette indices"));
        for (std::uint16_t& value : mask.values.pixels()) value = mask.palette[value].r;
    }
    return std::move(mask.values);
}

LabelMap readLabelMap(const std::filesystem::path& file) {
    const ObjectMap values = readObjectMap(file);
    if (std::ranges::max(values.pixels()) > ignoreId)
        throw Error(file, i18n::tr("contains values above the maximum class id, 255"));
    LabelMap labels(values.size());
    std::ranges::copy(values.pixels(), labels.data());
    return labels;
}

void writeLabelMap(const std::filesystem::path& file, const LabelMap& labels, const ClassTable& classes) {
    writeAtomically(file, encodeLabelMap(labels, classes));
}

void writeObjectMap(const std::filesystem::path& file, const ObjectMap& objects) {
    writeAtomically(file, encodeObjectMap(objects));
}

void writeMask(const std::filesystem::path& file, const Mask& mask) { writeAtomically(file, encodeBinaryMask(mask)); }

}  // namespace dn
