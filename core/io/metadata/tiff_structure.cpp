#include "core/io/metadata/tiff_structure.h"

#include <tiffio.h>

#include <algorithm>

#include "core/io/metadata/bytes.h"

namespace dn {

const TiffField* TiffIfd::findField(std::uint16_t tag) const {
    const auto field = std::ranges::find(fields, tag, &TiffField::tag);
    return field == fields.end() ? nullptr : &*field;
}

TiffStructure::TiffStructure(std::string_view bytes)
    : bytes_(bytes),
      byteOrder_(bytes.starts_with("MM") ? std::endian::big : std::endian::little),
      offsetSize_(readUnsigned(bytes, 2, 2, byteOrder_) == TIFF_VERSION_BIG ? 8 : 4) {}

TiffIfd TiffStructure::readIfd(std::uint64_t offset) const {
    const auto read = [this](std::uint64_t position, std::size_t size) {
        return readUnsigned(bytes_, position, size, byteOrder_);
    };
    TiffIfd ifd{offset};
    std::uint64_t position = offset + entryCountSize();
    for (std::uint64_t remaining = read(offset, entryCountSize()); remaining > 0; --remaining) {
        TiffField field{static_cast<std::uint16_t>(read(position, 2)),
                        static_cast<std::uint16_t>(read(position + 2, 2)), read(position + 4, offsetSize_),
                        position + 4 + offsetSize_};
        position = field.valueOffset + offsetSize_;
        if (field.type > TIFF_IFD8 || field.type == TIFF_NOTYPE || field.count > bytes_.size()) continue;
        const std::uint64_t size = field.count * TIFFDataWidth(static_cast<TIFFDataType>(field.type));
        if (size > offsetSize_) field.valueOffset = read(field.valueOffset, offsetSize_);
        if (size == 0 || !containsRange(bytes_, field.valueOffset, size)) continue;
        field.value = bytes_.substr(field.valueOffset, size);
        ifd.fields.push_back(field);
    }
    if (containsRange(bytes_, position, offsetSize_)) ifd.nextOffset = read(position, offsetSize_);
    return ifd;
}

TiffIfd TiffStructure::readFirstIfd() const {
    return readIfd(readUnsigned(bytes_, offsetSize_, offsetSize_, byteOrder_));
}

std::vector<std::uint64_t> TiffStructure::readIntegers(const TiffIfd& ifd, std::uint16_t tag) const {
    const TiffField* field = ifd.findField(tag);
    if (field == nullptr) return {};
    const std::size_t size = field->value.size() / field->count;
    std::vector<std::uint64_t> values(field->count);
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = readUnsigned(field->value, index * size, size, byteOrder_);
    return values;
}

std::uint64_t TiffStructure::readInteger(const TiffIfd& ifd, std::uint16_t tag, std::uint64_t defaultValue) const {
    const std::vector<std::uint64_t> values = readIntegers(ifd, tag);
    return values.empty() ? defaultValue : values.front();
}

}  // namespace dn
