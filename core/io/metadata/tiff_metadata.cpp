#include "core/io/metadata/tiff_metadata.h"

#include <tiff.h>

#include <algorithm>
#include <array>
#include <deque>
#include <ranges>
#include <set>
#include <span>

#include "core/io/metadata/bytes.h"
#include "core/io/metadata/tiff_description.h"
#include "core/io/metadata/tiff_structure.h"

namespace dn {
namespace {

using TagList = std::span<const std::uint16_t>;

constexpr std::uint16_t geoTiffPixelScaleTag = 33550;
constexpr std::uint16_t imageJByteCountsTag = 50838;
constexpr std::uint16_t imageJMetadataTag = 50839;
constexpr std::uint16_t interoperabilityIndexTag = 1;  // "R03" declares Adobe RGB.

/// Orientation, pixel size and color: allowed in every IFD.
constexpr auto displayTags = std::to_array<std::uint16_t>(
    {TIFFTAG_ORIENTATION, TIFFTAG_XRESOLUTION, TIFFTAG_YRESOLUTION, TIFFTAG_RESOLUTIONUNIT, TIFFTAG_TRANSFERFUNCTION,
     TIFFTAG_WHITEPOINT, TIFFTAG_PRIMARYCHROMATICITIES, TIFFTAG_YCBCRCOEFFICIENTS, TIFFTAG_YCBCRPOSITIONING,
     TIFFTAG_REFERENCEBLACKWHITE, TIFFTAG_ICCPROFILE, EXIFTAG_COLORSPACE, EXIFTAG_GAMMA});

/// What decodes the pixels of a TIFF page.
constexpr auto pixelTags = std::to_array<std::uint16_t>(
    {TIFFTAG_SUBFILETYPE,      TIFFTAG_OSUBFILETYPE,    TIFFTAG_IMAGEWIDTH,      TIFFTAG_IMAGELENGTH,
     TIFFTAG_BITSPERSAMPLE,    TIFFTAG_COMPRESSION,     TIFFTAG_PHOTOMETRIC,     TIFFTAG_FILLORDER,
     TIFFTAG_STRIPOFFSETS,     TIFFTAG_SAMPLESPERPIXEL, TIFFTAG_ROWSPERSTRIP,    TIFFTAG_STRIPBYTECOUNTS,
     TIFFTAG_MINSAMPLEVALUE,   TIFFTAG_MAXSAMPLEVALUE,  TIFFTAG_PLANARCONFIG,    TIFFTAG_GROUP3OPTIONS,
     TIFFTAG_GROUP4OPTIONS,    TIFFTAG_PAGENUMBER,      TIFFTAG_PREDICTOR,       TIFFTAG_COLORMAP,
     TIFFTAG_TILEWIDTH,        TIFFTAG_TILELENGTH,      TIFFTAG_TILEOFFSETS,     TIFFTAG_TILEBYTECOUNTS,
     TIFFTAG_INKSET,           TIFFTAG_NUMBEROFINKS,    TIFFTAG_DOTRANGE,        TIFFTAG_EXTRASAMPLES,
     TIFFTAG_SAMPLEFORMAT,     TIFFTAG_SMINSAMPLEVALUE, TIFFTAG_SMAXSAMPLEVALUE, TIFFTAG_JPEGTABLES,
     TIFFTAG_YCBCRSUBSAMPLING, TIFFTAG_MATTEING,        TIFFTAG_DATATYPE,        TIFFTAG_IMAGEDEPTH,
     TIFFTAG_TILEDEPTH,        TIFFTAG_LERC_PARAMETERS, geoTiffPixelScaleTag,    TIFFTAG_GDAL_NODATA});

/// Copies the allowed parts of a TIFF to their original offsets, and leaves zeros between them. No pixel data moves,
/// so the pages of an ImageJ stack stay contiguous, as its description promises.
class TiffFilter {
public:
    explicit TiffFilter(std::string_view bytes) : input_(bytes), appendOffset_(bytes.size()) {
        retainRange(0, 2 * input_.offsetSize());
    }

    std::string filterFile() {
        std::vector<TiffIfd> pages{input_.readFirstIfd()};
        const TiffField* description = pages.front().findField(TIFFTAG_IMAGEDESCRIPTION);
        // OME-XML refers to pages by index, and its reduced images are pyramid levels. Elsewhere they are thumbnails.
        const bool isOme = description != nullptr && isOmeXml(description->value);
        std::set visitedOffsets{pages.front().offset};
        for (std::uint64_t offset = pages.front().nextOffset; offset != 0 && visitedOffsets.insert(offset).second;) {
            TiffIfd ifd = input_.readIfd(offset);
            offset = ifd.nextOffset;
            if (isOme || (input_.readInteger(ifd, TIFFTAG_SUBFILETYPE, 0) & FILETYPE_REDUCEDIMAGE) == 0)
                pages.push_back(std::move(ifd));
        }
        for (std::size_t index = 0; index < pages.size(); ++index) {
            const TiffIfd& page = pages[index];
            std::vector<TiffField> fields = filterPage(page);
            if (const TiffField* levels = page.findField(TIFFTAG_SUBIFD); isOme && levels != nullptr) {
                for (const std::uint64_t offset : input_.readIntegers(page, TIFFTAG_SUBIFD))
                    writeIfd(offset, filterPage(input_.readIfd(offset)), 0);
                fields.push_back(*levels);
            }
            writeIfd(page.offset, std::move(fields), index + 1 < pages.size() ? pages[index + 1].offset : 0);
        }
        return std::move(output_);
    }

    /// The second IFD, which holds the thumbnail, is dropped.
    std::string filterExif() {
        const TiffIfd ifd = input_.readFirstIfd();
        std::vector<TiffField> fields = selectFields(ifd, {});
        appendExifPointer(ifd, TIFFTAG_EXIFIFD, fields);
        if (fields.empty()) return {};
        writeIfd(ifd.offset, std::move(fields), 0);
        return std::move(output_);
    }

private:
    static std::vector<TiffField> selectFields(const TiffIfd& ifd, TagList extraTags) {
        return ifd.fields | std::views::filter([&](const TiffField& field) {
                   return std::ranges::contains(displayTags, field.tag) || std::ranges::contains(extraTags, field.tag);
               }) |
               std::ranges::to<std::vector>();
    }

    std::vector<TiffField> filterPage(const TiffIfd& page) {
        retainPixels(page);
        std::vector<TiffField> fields = selectFields(page, pixelTags);
        appendExifPointer(page, TIFFTAG_EXIFIFD, fields);
        if (const TiffField* field = page.findField(TIFFTAG_IMAGEDESCRIPTION)) {
            const std::string text = stripTiffDescription(field->value.substr(0, field->value.find('\0')));
            if (!text.empty()) fields.push_back(replaceValue(*field, TIFF_ASCII, text + '\0'));
        }
        const TiffField* byteCounts = page.findField(imageJByteCountsTag);
        if (const TiffField* field = page.findField(imageJMetadataTag); field != nullptr && byteCounts != nullptr) {
            const ImageJMetadata metadata =
                stripImageJMetadata({std::string(field->value), input_.readIntegers(page, imageJByteCountsTag)});
            std::string encodedCounts;
            for (const std::uint64_t count : metadata.byteCounts) encodedCounts += encode(count, 4);
            if (!encodedCounts.empty()) {
                fields.push_back(replaceValue(*byteCounts, TIFF_LONG, encodedCounts));
                fields.push_back(replaceValue(*field, TIFF_BYTE, metadata.bytes));
            }
        }
        return fields;
    }

    /// Filters the EXIF or interoperability IFD that `pointerTag` refers to, and appends the pointer unless nothing
    /// remains there.
    void appendExifPointer(const TiffIfd& parent, std::uint16_t pointerTag, std::vector<TiffField>& parentFields) {
        const TiffField* pointer = parent.findField(pointerTag);
        if (pointer == nullptr) return;
        TiffIfd ifd;
        try {
            ifd = input_.readIfd(input_.readInteger(parent, pointerTag, 0));
        } catch (const Error&) {
            return;  // Editors often leave a stale pointer.
        }
        const bool isExif = pointerTag == TIFFTAG_EXIFIFD;
        std::vector<TiffField> fields = selectFields(ifd, {&interoperabilityIndexTag, isExif ? 0U : 1U});
        if (isExif) appendExifPointer(ifd, TIFFTAG_INTEROPERABILITYIFD, fields);
        if (fields.empty()) return;
        writeIfd(ifd.offset, std::move(fields), 0);
        parentFields.push_back(*pointer);
    }

    void retainPixels(const TiffIfd& page) {
        const std::uint64_t compression = input_.readInteger(page, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
        if (compression == COMPRESSION_OJPEG) throw Error(i18n::tr("uses TIFF's obsolete JPEG compression"));
        const bool isTiled = page.findField(TIFFTAG_TILEOFFSETS) != nullptr;
        const auto offsets = input_.readIntegers(page, isTiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS);
        auto sizes = input_.readIntegers(page, isTiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
        if (!isTiled && offsets.size() == 1 && compression == COMPRESSION_NONE) {
            // Some writers omit or misstate the size of a single strip, and readers compute it.
            const auto get = [&](std::uint16_t tag) { return input_.readInteger(page, tag, 1); };
            const std::uint64_t rowBits =
                get(TIFFTAG_IMAGEWIDTH) * get(TIFFTAG_SAMPLESPERPIXEL) * get(TIFFTAG_BITSPERSAMPLE);
            const std::uint64_t size = std::min<std::uint64_t>((rowBits + 7) / 8 * get(TIFFTAG_IMAGELENGTH),
                                                               input_.bytes().size() - offsets.front());
            sizes = {std::max(size, sizes.empty() ? 0 : sizes.front())};
        }
        if (sizes.size() < offsets.size() || (offsets.size() == 1 && sizes.front() == 0))
            throw Error(i18n::tr("the TIFF strip byte counts are missing"));
        for (const auto [offset, size] : std::views::zip(offsets, sizes)) retainRange(offset, size);
    }

    /// The new value takes the offset of the old one if it fits there, and is otherwise appended to the file.
    TiffField replaceValue(TiffField field, TIFFDataType type, const std::string& value) {
        if (value.size() > field.value.size()) {
            field.valueOffset = appendOffset_ + appendOffset_ % 2;
            appendOffset_ = field.valueOffset + value.size();
        }
        field.type = type;
        field.count = type == TIFF_LONG ? value.size() / 4 : value.size();
        field.value = replacedValues_.emplace_back(value);
        return field;
    }

    void writeIfd(std::uint64_t offset, std::vector<TiffField> fields, std::uint64_t nextOffset) {
        const std::size_t offsetSize = input_.offsetSize();
        std::ranges::stable_sort(fields, {}, &TiffField::tag);
        std::string bytes = encode(fields.size(), input_.entryCountSize());
        for (const TiffField& field : fields) {
            bytes += encode(field.tag, 2) + encode(field.type, 2) + encode(field.count, offsetSize);
            if (field.value.size() <= offsetSize) {
                bytes.append(field.value).append(offsetSize - field.value.size(), '\0');
            } else {
                bytes += encode(field.valueOffset, offsetSize);
                writeBytes(field.valueOffset, field.value);
            }
        }
        writeBytes(offset, bytes + encode(nextOffset, offsetSize));
    }

    void retainRange(std::uint64_t offset, std::uint64_t size) {
        if (size > 0) writeBytes(offset, sliceBytes(input_.bytes(), offset, size));
    }

    void writeBytes(std::uint64_t offset, std::string_view bytes) {
        // Pages may share values and tiles, but a file that refers to itself without bound must not take for ever.
        constexpr std::uint64_t maxSharingFactor = 1000;
        writtenByteCount_ += bytes.size();
        if (writtenByteCount_ / maxSharingFactor > input_.bytes().size())
            throw Error(i18n::tr("is corrupt or truncated"));
        if (output_.size() < offset + bytes.size()) output_.resize(offset + bytes.size());
        output_.replace(offset, bytes.size(), bytes);
    }

    std::string encode(std::uint64_t value, std::size_t size) const {
        return encodeUnsigned(value, size, input_.byteOrder());
    }

    TiffStructure input_;
    std::string output_;
    std::deque<std::string> replacedValues_;
    std::uint64_t appendOffset_;
    std::uint64_t writtenByteCount_ = 0;
};

}  // namespace

bool hasTiffSignature(std::string_view bytes) {
    constexpr auto signatures =
        std::to_array<std::string_view>({{"II*\0", 4}, {"MM\0*", 4}, {"II+\0", 4}, {"MM\0+", 4}});
    return std::ranges::contains(signatures, bytes.substr(0, 4));
}

std::string stripTiffMetadata(std::string_view tiff) { return TiffFilter(tiff).filterFile(); }

std::string stripExif(std::string_view exif) {
    const std::string_view prefix = exif.starts_with(exifPrefix) ? exifPrefix : std::string_view();
    exif.remove_prefix(prefix.size());
    try {
        const std::string output = hasTiffSignature(exif) ? TiffFilter(exif).filterExif() : std::string();
        return output.empty() ? output : std::string(prefix) + output;
    } catch (const Error&) {
        return {};
    }
}

std::string resetExifOrientation(std::string_view exif) {
    std::string output(exif);
    try {
        const TiffStructure structure(exif.substr(exifPrefix.size()));
        const auto resetOrientation = [&](const TiffIfd& ifd) {
            const TiffField* field = ifd.findField(TIFFTAG_ORIENTATION);
            if (field == nullptr) return;
            const std::size_t size = field->value.size() / field->count;
            output.replace(exifPrefix.size() + field->valueOffset, size,
                           encodeUnsigned(ORIENTATION_TOPLEFT, size, structure.byteOrder()));
        };
        const TiffIfd first = structure.readFirstIfd();
        resetOrientation(first);
        if (first.nextOffset != 0) resetOrientation(structure.readIfd(first.nextOffset));
        return output;
    } catch (const Error&) {
        return encodeOrientationExif(ORIENTATION_TOPLEFT);
    }
}

std::string encodeOrientationExif(int orientation) {
    const auto encode = [](std::uint64_t value, std::size_t size) {
        return encodeUnsigned(value, size, std::endian::little);
    };
    const std::string header = "II" + encode(TIFF_VERSION_CLASSIC, 2) + encode(8, 4);
    const std::string entry =
        encode(TIFFTAG_ORIENTATION, 2) + encode(TIFF_SHORT, 2) + encode(1, 4) + encode(orientation, 4);
    return std::string(exifPrefix) + header + encode(1, 2) + entry + encode(0, 4);
}

}  // namespace dn
