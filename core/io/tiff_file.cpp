#include "core/io/tiff_file.h"

#include <tiffio.h>

#include <QBuffer>
#include <QCache>
#include <charconv>
#include <format>
#include <memory>
#include <mutex>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/io/image_file.h"
#include "core/io/metadata/tiff_description.h"
#include "core/platform/qt_path.h"

namespace dn {
namespace {

using TiffHandle = std::unique_ptr<TIFF, decltype(&TIFFClose)>;

/// Returns null if `file` is not a TIFF. libtiff's messages do not name the file, so they are suppressed.
TiffHandle openTiff(const std::filesystem::path& file, const char* mode) {
    const auto ignoreMessage = [](TIFF*, void*, const char*, const char*, va_list) { return 1; };
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(TIFFOpenOptionsAlloc(),
                                                                                   TIFFOpenOptionsFree);
    if (!options) throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), ignoreMessage, nullptr);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), ignoreMessage, nullptr);
    return {TIFFOpenExt(file.string().c_str(), mode, options.get()), TIFFClose};
}

TiffHandle createTiffInMemory(QBuffer& buffer) {
    buffer.open(QIODevice::ReadWrite);
    const auto read = [](thandle_t handle, void* data, tmsize_t size) -> tmsize_t {
        return static_cast<QBuffer*>(handle)->read(static_cast<char*>(data), size);
    };
    const auto write = [](thandle_t handle, void* data, tmsize_t size) -> tmsize_t {
        return static_cast<QBuffer*>(handle)->write(static_cast<const char*>(data), size);
    };
    const auto seek = [](thandle_t handle, toff_t offset, int whence) -> toff_t {
        auto* device = static_cast<QBuffer*>(handle);
        if (whence != SEEK_SET) offset += whence == SEEK_END ? device->size() : device->pos();
        return device->seek(static_cast<qint64>(offset)) ? offset : ~toff_t{0};
    };
    const auto close = [](thandle_t /*handle*/) { return 0; };
    const auto getSize = [](thandle_t handle) -> toff_t { return static_cast<QBuffer*>(handle)->size(); };
    return {TIFFClientOpen("memory", "w", &buffer, read, write, seek, close, getSize, nullptr, nullptr), TIFFClose};
}

template <class T>
T getTiffTag(const TiffHandle& tiff, std::uint32_t tag, T defaultValue = {}) {
    TIFFGetField(tiff.get(), tag, &defaultValue);
    return defaultValue;
}

/// Returns the value of the line "`key`=N" in an ImageJ description, or 0 if there is none.
int parseImageJCount(std::string_view description, std::string_view key) {
    const std::string prefix = std::format("\n{}=", key);
    const std::size_t offset = description.find(prefix);
    if (offset == std::string_view::npos) return 0;
    const std::string_view value = description.substr(offset + prefix.size());
    int count = 0;
    std::from_chars(value.data(), value.data() + value.size(), count);
    return count;
}

void groupChannels(TiffLayout& layout, std::string_view description, int samplesPerPixel) {
    const bool isImageJ = description.starts_with("ImageJ=");
    const auto [sampleCount, stride] = isImageJ ? OmeChannelLayout{} : parseOmeChannelLayout(description);
    const int channelCount =
        isImageJ ? parseImageJCount(description, "channels") : sampleCount / std::max(1, samplesPerPixel);
    if (channelCount < 2 || std::ssize(layout.directories) % (stride * channelCount) != 0) return;
    layout.channelCount = channelCount;
    layout.channelStride = static_cast<int>(stride);
}

/// Deinterleaves the strips or tiles of the current page, which has `samplesPerPixel` samples of type T, into
/// `channels`. Returns false if the page is corrupt.
template <class T>
bool readBlocks(const TiffHandle& tiff, int samplesPerPixel, std::vector<Raster<std::uint16_t>>& channels) {
    const Size size = channels.front().size();
    const bool isTiled = TIFFIsTiled(tiff.get()) != 0;
    const bool isPlanar = getTiffTag<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const std::int64_t sampleStride = isPlanar ? 1 : samplesPerPixel;
    const std::int64_t blockWidth = isTiled ? getTiffTag<std::uint32_t>(tiff, TIFFTAG_TILEWIDTH) : size.width;
    const std::int64_t blockHeight =
        isTiled ? getTiffTag<std::uint32_t>(tiff, TIFFTAG_TILELENGTH)
                : std::min<std::int64_t>(size.height, getTiffTag(tiff, TIFFTAG_ROWSPERSTRIP, ~0U));
    if (blockWidth < 1 || blockHeight < 1 || blockWidth > maxImagePixels / blockHeight) return false;
    std::vector<T> block(blockWidth * blockHeight * sampleStride);
    const auto blockBytes = static_cast<tmsize_t>(block.size() * sizeof(T));
    const auto readBlock = isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;

    std::uint32_t blockIndex = 0;
    for (int plane = 0; plane < (isPlanar ? std::ssize(channels) : 1); ++plane) {
        for (std::int64_t top = 0; top < size.height; top += blockHeight) {
            for (std::int64_t left = 0; left < size.width; left += blockWidth) {
                if (readBlock(tiff.get(), blockIndex++, block.data(), blockBytes) < 0) return false;
                for (int sample = 0; sample < std::min<std::int64_t>(sampleStride, std::ssize(channels)); ++sample) {
                    for (int y = 0; y < std::min(blockHeight, size.height - top); ++y) {
                        const T* source = &block[y * blockWidth * sampleStride + sample];
                        std::uint16_t* destination = &channels[plane + sample].at(left, top + y);
                        for (int x = 0; x < std::min(blockWidth, size.width - left); ++x)
                            destination[x] = source[x * sampleStride];
                    }
                }
            }
        }
    }
    return true;
}

bool isLastSampleAlpha(const TiffHandle& tiff) {
    std::uint16_t extraSampleCount = 0;
    const std::uint16_t* sampleTypes = nullptr;
    TIFFGetField(tiff.get(), TIFFTAG_EXTRASAMPLES, &extraSampleCount, &sampleTypes);
    return extraSampleCount > 0 && sampleTypes[extraSampleCount - 1] != EXTRASAMPLE_UNSPECIFIED;
}

/// Uses OME-XML because ImageJ metadata implies that the pixel data of all pages is contiguous.
std::string formatOmeXml(const ImagePlanes& planes) {
    std::string channelElements;
    for (std::size_t channel = 0; channel < planes.channels.size(); ++channel)
        channelElements += std::format(R"(<Channel ID="Channel:0:{}" SamplesPerPixel="1"/>)", channel);
    return std::format(
        R"(<?xml version="1.0" encoding="UTF-8"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)"
        R"(<Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYCZT" Type="{}int{}" SizeX="{}" SizeY="{}" )"
        R"(SizeC="{}" SizeZ="1" SizeT="1">{}<TiffData/></Pixels></Image></OME>)",
        planes.signedOffset == 0 ? "u" : "", planes.isHighBitDepth ? 16 : 8, planes.channels.front().width(),
        planes.channels.front().height(), planes.channels.size(), channelElements);
}

TiffLayout readTiffLayout(const std::filesystem::path& file) {
    const TiffHandle tiff = openTiff(file, "rmO");  // No memory mapping; strip offsets are loaded on demand.
    if (!tiff) return {};
    TiffLayout layout{{TiffDirectory{}}};
    const std::string description = getTiffTag<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
    const int samplesPerPixel = getTiffTag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    bool isReadable = true;
    for (int directory = 1; isReadable && TIFFLastDirectory(tiff.get()) == 0; ++directory) {
        isReadable = TIFFReadDirectory(tiff.get()) != 0;
        if (!isReadable || (getTiffTag<std::uint32_t>(tiff, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) == 0) {
            layout.directories.push_back({directory, isReadable ? TIFFCurrentDirOffset(tiff.get()) : 0});
        }
    }
    // Unreachable pages get a single entry, so that reading it reports the error. ImageJ writes such files above 4 GB.
    if (isReadable && description.starts_with("ImageJ=") && layout.directories.size() == 1 &&
        parseImageJCount(description, "images") > samplesPerPixel) {
        layout.directories.push_back({1, 0});
    }
    if (layout.directories.size() > 1) groupChannels(layout, description, samplesPerPixel);
    return layout;
}

/// Returns the size and modification time, to detect changes to `file`.
auto getFileSignature(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::pair(std::filesystem::file_size(file, ignored), std::filesystem::last_write_time(file, ignored));
}

}  // namespace

TiffLayout TiffLayout::read(const std::filesystem::path& file) {
    constexpr std::size_t minPagesToCache = 16;
    constexpr int cacheCapacity = 64;
    struct CacheEntry {
        decltype(getFileSignature(file)) signature;
        TiffLayout layout;
    };
    static std::mutex mutex;
    static QCache<QString, CacheEntry> cache(cacheCapacity);
    const QString key = toQString(file);
    const auto signature = getFileSignature(file);  // Before reading, since the file may still be growing.
    {
        const std::scoped_lock lock(mutex);
        if (const CacheEntry* cached = cache.object(key); cached != nullptr && cached->signature == signature)
            return cached->layout;
    }
    TiffLayout layout = readTiffLayout(file);
    if (layout.directories.size() >= minPagesToCache) {
        const std::scoped_lock lock(mutex);
        cache.insert(key, new CacheEntry{signature, layout});
    }
    return layout;
}

std::optional<ImagePlanes> readTiffPlanes(const std::filesystem::path& file, TiffDirectory directory) {
    const TiffHandle tiff = openTiff(file, "rm");
    if (!tiff || (directory.index > 0 && TIFFSetSubDirectory(tiff.get(), directory.offset) == 0)) return {};
    const int bitsPerSample = getTiffTag<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE);
    const int samplesPerPixel = getTiffTag<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    const int photometric = getTiffTag<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
    const int sampleFormat = getTiffTag<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    ImagePlanes planes{.isHighBitDepth = bitsPerSample == 16,
                       .isColor = photometric == PHOTOMETRIC_RGB && samplesPerPixel >= 3};
    const int channelCount =
        planes.isColor ? 3 : samplesPerPixel - (samplesPerPixel > 1 && isLastSampleAlpha(tiff) ? 1 : 0);
    const bool isGray = photometric == PHOTOMETRIC_MINISBLACK;
    if (!(planes.isHighBitDepth ? isGray || planes.isColor : isGray && bitsPerSample == 8 && channelCount > 1) ||
        sampleFormat > SAMPLEFORMAT_INT ||
        getTiffTag<std::uint16_t>(tiff, TIFFTAG_ORIENTATION, ORIENTATION_TOPLEFT) != ORIENTATION_TOPLEFT) {
        return {};
    }
    const Size size{static_cast<int>(getTiffTag<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH)),
                    static_cast<int>(getTiffTag<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH))};
    requireAllowedChannels(file, std::max(channelCount, samplesPerPixel - 1));
    for (int channel = 0; channel < channelCount; ++channel) planes.channels.emplace_back(size);
    if (!(planes.isHighBitDepth ? readBlocks<std::uint16_t> : readBlocks<std::uint8_t>)(tiff, samplesPerPixel,
                                                                                        planes.channels)) {
        throw Error(file, i18n::tr("is corrupt or truncated"));
    }
    if (planes.isHighBitDepth && sampleFormat == SAMPLEFORMAT_INT) {
        planes.signedOffset = 0x8000;
        for (auto& channel : planes.channels) {
            for (std::uint16_t& value : channel.pixels()) value ^= 0x8000U;
        }
    }
    return planes;
}

std::string encodeTiffChannels(const ImagePlanes& planes) {
    QBuffer buffer;
    TiffHandle tiff = createTiffInMemory(buffer);
    if (!tiff) throw std::bad_alloc();
    const int pageCount = planes.isColor ? 1 : static_cast<int>(planes.channels.size());
    const int samplesPerPixel = planes.isColor ? 3 : 1;
    const Size size = planes.channels.front().size();
    const std::string description = formatOmeXml(planes);
    if (pageCount > 1) TIFFSetField(tiff.get(), TIFFTAG_IMAGEDESCRIPTION, description.c_str());
    std::vector<std::uint16_t> row(std::size_t{1} * size.width * samplesPerPixel);
    std::vector<std::uint8_t> row8Bit;
    bool succeeded = true;
    for (int page = 0; page < pageCount; ++page) {
        for (const auto& [tag, value] : std::initializer_list<std::pair<std::uint32_t, int>>{
                 {TIFFTAG_IMAGEWIDTH, size.width},
                 {TIFFTAG_IMAGELENGTH, size.height},
                 {TIFFTAG_ROWSPERSTRIP, size.height},
                 {TIFFTAG_BITSPERSAMPLE, planes.isHighBitDepth ? 16 : 8},
                 {TIFFTAG_SAMPLESPERPIXEL, samplesPerPixel},
                 {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
                 {TIFFTAG_SAMPLEFORMAT, planes.signedOffset == 0 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT},
                 {TIFFTAG_PHOTOMETRIC, planes.isColor ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK}}) {
            TIFFSetField(tiff.get(), tag, value);
        }
        for (int y = 0; y < size.height; ++y) {
            for (int sampleIndex = 0; sampleIndex < std::ssize(row); ++sampleIndex) {
                row[sampleIndex] =
                    planes.channels[page + sampleIndex % samplesPerPixel].at(sampleIndex / samplesPerPixel, y) -
                    planes.signedOffset;
            }
            if (!planes.isHighBitDepth) row8Bit.assign(row.begin(), row.end());
            void* values = planes.isHighBitDepth ? static_cast<void*>(row.data()) : row8Bit.data();
            succeeded = succeeded && TIFFWriteScanline(tiff.get(), values, y, 0) == 1;
        }
        succeeded = succeeded && TIFFWriteDirectory(tiff.get()) == 1;
    }
    tiff.reset();
    if (!succeeded) throw Error(i18n::tr("the image cannot be encoded as a TIFF"));
    return buffer.data().toStdString();
}

}  // namespace dn
