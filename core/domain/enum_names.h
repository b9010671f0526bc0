#pragma once

#include <array>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

// An enum lists its names once, in display order, for flags, settings, stored files and widgets:
//     constexpr auto listEnumNames(Side) { return std::to_array<EnumName<Side>>({{Side::left, "left"}, ...}); }
namespace dn {

template <class Enum>
struct EnumName {
    Enum value;
    std::string_view name;
};

template <class Enum>
concept NamedEnum = requires(Enum value) { listEnumNames(value); };

template <NamedEnum Enum>
std::string getEnumName(Enum value) {
    for (const EnumName<Enum>& entry : listEnumNames(value)) {
        if (entry.value == value) return std::string(entry.name);
    }
    throw std::logic_error("listEnumNames has no entry for the value " + std::to_string(static_cast<int>(value)));
}

/// Returns nullopt if no value of `Enum` has this name.
template <NamedEnum Enum>
std::optional<Enum> parseEnum(std::string_view name) {
    for (const EnumName<Enum>& entry : listEnumNames(Enum{})) {
        if (entry.name == name) return entry.value;
    }
    return std::nullopt;
}

}  // namespace dn
