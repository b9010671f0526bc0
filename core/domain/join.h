#pragma once

#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace dn {

/// Formats each item with "{}" and puts `separator` between them; std::format would quote strings in a range.
template <std::ranges::input_range Items>
std::string join(const Items& items, std::string_view separator) {
    return items | std::views::transform([](const auto& item) { return std::format("{}", item); }) |
           std::views::join_with(separator) | std::ranges::to<std::string>();
}

}  // namespace dn
