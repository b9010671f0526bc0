#include "core/io/metadata/strip_metadata.h"

#include <zlib.h>

#include <algorithm>
#include <array>

#include "core/domain/tr.h"
#include "core/io/metadata/bytes.h"
#include "core/io/metadata/jpeg_metadata.h"
#include "core/io/metadata/tiff_metadata.h"

namespace dn {
namespace {

constexpr std::string_view pngFileSignature = "\x89PNG\r\n\x1A\n";

std::string encodePngChunk(std::string_view type, std::string_view data) {
    const std::string body = std::string(type).append(data);
    const uLong checksum = crc32_z(0, reinterpret_cast<const Bytef*>(body.data()), body.size());
    return encodeUnsigned(data.size(), 4, std::endian::big) + body + encodeUnsigned(checksum, 4, std::endian::big);
}

std::string stripPngMetadata(std::string_view png) {
    constexpr auto allowedTypes =
        std::to_array<std::string_view>({"IHDR", "PLTE", "IDAT", "IEND", "tRNS", "gAMA", "cHRM", "sRGB", "iCCP", "cICP",
                                         "mDCV", "cLLI", "sBIT", "bKGD", "pHYs", "sCAL", "acTL", "fcTL", "fdAT"});
    std::string output(pngFileSignature);
    for (std::size_t offset = output.size(); offset < png.size();) {
        const std::uint64_t dataSize = readUnsigned(png, offset, 4, std::endian::big);
        const std::string_view chunk = sliceBytes(png, offset, dataSize + 12);
        const std::string_view type = chunk.substr(4, 4);
        if (std::ranges::contains(allowedTypes, type)) output += chunk;
        if (type == "eXIf") {
            if (const std::string exif = stripExif(chunk.substr(8, dataSize)); !exif.empty())
                output += encodePngChunk(type, exif);
        }
        if (type == "IEND") break;
        offset += chunk.size();
    }
    return output;
}

std::string encodeRiffChunk(std::string_view type, std::string_view data) {
    return std::string(type)
        .append(encodeUnsigned(data.size(), 4, std::endian::little))
        .append(data)
        .append(data.size() % 2, '\0');
}

std::string stripWebpMetadata(std::string_view webp) {
    constexpr auto allowedTypes =
        std::to_array<std::string_view>({"VP8X", "VP8 ", "VP8L", "ALPH", "ICCP", "ANIM", "ANMF"});
    const std::string_view input = sliceBytes(webp, 8, readUnsigned(webp, 4, 4, std::endian::little));
    std::string output = "WEBP";
    bool hasExif = false;
    for (std::size_t offset = output.size(); offset < input.size();) {
        const std::string_view type = sliceBytes(input, offset, 4);
        const std::string_view data =
            sliceBytes(input, offset + 8, readUnsigned(input, offset + 4, 4, std::endian::little));
        if (std::ranges::contains(allowedTypes, type)) output += encodeRiffChunk(type, data);
        if (const std::string exif = type == "EXIF" ? stripExif(data) : std::string(); !exif.empty()) {
            output += encodeRiffChunk(type, exif);
            hasExif = true;
        }
        offset += 8 + data.size() + data.size() % 2;
    }
    constexpr std::size_t flagsOffset = 12;
    constexpr unsigned exifFlag = 0x08;
    constexpr unsigned xmpFlag = 0x04;
    if (output.starts_with("WEBPVP8X") && output.size() > flagsOffset) {
        const unsigned flags = static_cast<std::uint8_t>(output[flagsOffset]) & ~(exifFlag | xmpFlag);
        output[flagsOffset] = static_cast<char>(hasExif ? flags | exifFlag : flags);
    }
    return encodeRiffChunk("RIFF", output);
}

}  // namespace

std::string stripMetadata(std::string_view bytes, const std::filesystem::path& file) {
    try {
        if (hasJpegSignature(bytes)) return stripJpegMetadata(bytes);
        if (hasTiffSignature(bytes)) return stripTiffMetadata(bytes);
        if (bytes.starts_with(pngFileSignature)) return stripPngMetadata(bytes);
        if (bytes.starts_with("RIFF") && sliceBytes(bytes, 8, 4) == "WEBP") return stripWebpMetadata(bytes);
        return std::string(bytes);
    } catch (const Error& error) {
        throw Error(file, i18n::tr("{}, so its metadata cannot be removed", error.message()));
    }
}

}  // namespace dn
