#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>

#include "core/domain/error.h"
#include "core/domain/translation.h"

namespace dn {

inline bool containsRange(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    return offset <= bytes.size() && size <= bytes.size() - offset;
}

/// Throws Error if the range extends past the end of `bytes`.
inline std::string_view sliceBytes(std::string_view bytes, std::uint64_t offset, std::uint64_t size) {
    if (!containsRange(bytes, offset, size)) throw Error(i18n::tr("is corrupt or truncated"));
    return bytes.substr(offset, size);
}

inline std::uint64_t readUnsigned(std::string_view bytes, std::uint64_t offset, std::size_t size, std::endian order) {
    const std::string_view digits = sliceBytes(bytes, offset, size);
    std::uint64_t value = 0;
    for (std::size_t index = 0; index < size; ++index)
        value = value << 8U | static_cast<std::uint8_t>(digits[order == std::endian::big ? index : size - 1 - index]);
    return value;
}

inline std::string encodeUnsigned(std::uint64_t value, std::size_t size, std::endian order) {
    std::string bytes(size, '\0');
    for (std::size_t index = 0; index < size; ++index, value >>= 8U)
        bytes[order == std::endian::big ? size - 1 - index : index] = static_cast<char>(value & 0xFFU);
    return bytes;
}

}  // namespace dn
