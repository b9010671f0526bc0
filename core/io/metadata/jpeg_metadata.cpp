#include "core/io/metadata/jpeg_metadata.h"

#include <QBuffer>
#include <QImageReader>
#include <algorithm>
#include <array>
#include <vector>

#include "core/io/metadata/bytes.h"
#include "core/io/metadata/tiff_metadata.h"

namespace dn {
namespace {

enum class JpegMarker : std::uint8_t {
    stuffedZero = 0x00,
    temporary = 0x01,
    firstRestart = 0xD0,
    lastRestart = 0xD7,
    startOfImage = 0xD8,
    endOfImage = 0xD9,
    startOfScan = 0xDA,
    app0 = 0xE0,
    app1 = 0xE1,
    app2 = 0xE2,
    app13 = 0xED,
    app14 = 0xEE,
    comment = 0xFE,
    fill = 0xFF,
};

struct JpegSegment {
    JpegMarker marker;
    std::string_view bytes;  ///< From its marker on. A scan includes its entropy-coded data.

    bool isMetadata() const { return marker >= JpegMarker::app0; }
    std::string_view payload() const { return bytes.substr(4); }
    bool matches(JpegMarker expected, std::string_view prefix) const {
        return marker == expected && payload().starts_with(prefix);
    }
    bool isJfif() const { return matches(JpegMarker::app0, {"JFIF\0", 5}); }
    bool isExif() const { return matches(JpegMarker::app1, exifPrefix); }
    bool isColorProfile() const { return matches(JpegMarker::app2, "ICC_PROFILE"); }
};

/// The offset of the next marker that starts a segment or ends the image, or else the size of `jpeg`.
std::size_t findJpegMarker(std::string_view jpeg, std::size_t offset) {
    for (; (offset = jpeg.find('\xFF', offset)) < jpeg.size() - 1; ++offset) {
        const auto marker = static_cast<JpegMarker>(jpeg[offset + 1]);
        const bool isRestart = marker >= JpegMarker::firstRestart && marker <= JpegMarker::lastRestart;
        if (!isRestart && marker > JpegMarker::temporary && marker != JpegMarker::fill) return offset;
    }
    return jpeg.size();
}

/// The segments after the start-of-image marker, up to and including the first end-of-image marker.
std::vector<JpegSegment> splitJpegSegments(std::string_view jpeg) {
    std::vector<JpegSegment> segments;
    for (std::size_t offset = 2; (offset = findJpegMarker(jpeg, offset)) < jpeg.size();) {
        const auto marker = static_cast<JpegMarker>(jpeg[offset + 1]);
        if (marker == JpegMarker::endOfImage) {
            segments.push_back({marker, jpeg.substr(offset, 2)});
            break;
        }
        const std::uint64_t length = std::max<std::uint64_t>(2, readUnsigned(jpeg, offset + 2, 2, std::endian::big));
        std::size_t end = offset + sliceBytes(jpeg, offset, length + 2).size();
        if (marker == JpegMarker::startOfScan) end = findJpegMarker(jpeg, end);
        segments.push_back({marker, jpeg.substr(offset, end - offset)});
        offset = end;
    }
    return segments;
}

std::string encodeJpegSegment(JpegMarker marker, std::string_view payload) {
    return std::string{'\xFF', static_cast<char>(marker)}
        .append(encodeUnsigned(payload.size() + 2, 2, std::endian::big))
        .append(payload);
}

/// Empty for a segment that is removed entirely.
std::string stripJpegSegment(const JpegSegment& segment) {
    constexpr std::size_t headerSize = 12;  // Of both JFIF, up to its thumbnail, and Adobe's color transform.
    if (segment.isColorProfile()) return std::string(segment.bytes);
    if (segment.isJfif())
        return encodeJpegSegment(segment.marker, std::string(segment.payload().substr(0, headerSize)).append(2, '\0'));
    if (segment.matches(JpegMarker::app14, "Adobe"))
        return encodeJpegSegment(segment.marker, segment.payload().substr(0, headerSize));
    const std::string exif = segment.isExif() ? stripExif(segment.payload()) : std::string();
    return exif.empty() ? exif : encodeJpegSegment(segment.marker, exif);
}

/// The EXIF orientation, from 1 to 8, that our decoder applies.
int readAppliedOrientation(std::string_view jpeg) {
    constexpr std::array orientationByTransformation{1, 2, 4, 3, 6, 7, 5, 8};
    QByteArray data = QByteArray::fromRawData(jpeg.data(), std::ssize(jpeg));
    QBuffer buffer(&data);
    return orientationByTransformation.at(QImageReader(&buffer, "jpeg").transformation().toInt());
}

}  // namespace

std::string stripJpegMetadata(std::string_view jpeg) {
    const std::vector<JpegSegment> segments = splitJpegSegments(jpeg);
    const auto assemble = [&](const std::string& exifReplacement) {
        std::string output = std::string(jpeg.substr(0, 2)) + exifReplacement;
        for (const JpegSegment& segment : segments) {
            if (!segment.isMetadata()) {
                output += segment.bytes;
            } else if (exifReplacement.empty() || !segment.isExif()) {
                output += stripJpegSegment(segment);
            }
        }
        return output;
    };
    std::string output = assemble({});
    // The masks were drawn in the decoder's orientation. It can depend on removed parts, such as the thumbnail's tags.
    const int orientation = readAppliedOrientation(jpeg);
    if (readAppliedOrientation(output) == orientation) return output;
    return assemble(encodeJpegSegment(JpegMarker::app1, encodeOrientationExif(orientation)));
}

std::string copyJpegMetadata(std::string_view original, std::string_view upright) {
    constexpr std::size_t profileColorSpaceOffset = 30;
    const std::vector<JpegSegment> segments = splitJpegSegments(original);
    const auto profile = std::ranges::find_if(segments, &JpegSegment::isColorProfile);
    const bool hasRgbProfile = profile != segments.end() && profile->payload().find("RGB ") == profileColorSpaceOffset;
    std::string output(upright.substr(0, 2));
    for (const JpegSegment& segment : segments) {
        if (segment.isExif()) {
            output += encodeJpegSegment(segment.marker, resetExifOrientation(segment.payload()));
        } else if (segment.marker == JpegMarker::app1) {
            std::string xmp(segment.bytes);
            constexpr std::string_view property = "tiff:Orientation";
            const std::size_t digit =
                xmp.find_first_not_of("=\"'> ", std::min(xmp.find(property), xmp.size()) + property.size());
            if (digit != std::string::npos) xmp[digit] = '1';
            output += xmp;
        } else if (segment.isJfif() || segment.marker == JpegMarker::app13 || segment.marker == JpegMarker::comment ||
                   (hasRgbProfile && segment.isColorProfile())) {
            output += segment.bytes;
        }
    }
    for (const JpegSegment& segment : splitJpegSegments(upright)) {
        if (!segment.isMetadata()) output += segment.bytes;
    }
    return output;
}

}  // namespace dn
