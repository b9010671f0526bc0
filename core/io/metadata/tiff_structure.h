#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

namespace dn {

/// One entry of an image file directory (IFD).
struct TiffField {
    std::uint16_t tag = 0;
    std::uint16_t type = 0;
    std::uint64_t count = 0;
    std::uint64_t valueOffset = 0;  ///< Inside the entry itself for a value that fits there.
    std::string_view value;
};

struct TiffIfd {
    std::uint64_t offset = 0;
    std::uint64_t nextOffset = 0;
    std::vector<TiffField> fields;  ///< Without those of an unknown type, or whose value is outside the file.

    /// Null if absent.
    const TiffField* findField(std::uint16_t tag) const;
};

/// The directories of a TIFF, BigTIFF or EXIF block in memory, with the byte offsets that libtiff does not expose.
/// Throws Error, without a file name, for a directory outside `bytes`.
class TiffStructure {
public:
    explicit TiffStructure(std::string_view bytes);

    std::string_view bytes() const { return bytes_; }
    std::endian byteOrder() const { return byteOrder_; }

    /// 4 or 8: the size of an offset, of a field's count, and of the value that fits in an entry.
    std::size_t offsetSize() const { return offsetSize_; }
    std::size_t entryCountSize() const { return offsetSize_ == 4 ? 2 : 8; }

    TiffIfd readIfd(std::uint64_t offset) const;
    TiffIfd readFirstIfd() const;

    /// The elements of a field of unsigned integers. Empty if `ifd` lacks it.
    std::vector<std::uint64_t> readIntegers(const TiffIfd& ifd, std::uint16_t tag) const;
    std::uint64_t readInteger(const TiffIfd& ifd, std::uint16_t tag, std::uint64_t defaultValue) const;

private:
    std::string_view bytes_;
    std::endian byteOrder_;
    std::size_t offsetSize_;
};

}  // namespace dn
