#pragma once

#include <format>
#include <string_view>
#include <type_traits>

#include "core/domain/translation.h"

namespace dn::i18n {

/// Formats the one value in `argument` with the specification of the placeholder `index` of `sourceText`.
std::string formatField(std::string_view sourceText, std::size_t index, std::format_args argument);

/// Message has no std::formatter, so that it cannot be flattened to text by accident. It is checked as a string.
template <class Value>
using FormatArgument = std::conditional_t<std::is_same_v<Value, Message>, std::string_view, const Value&>;

/// Like std::format, but returns a Message with one field per argument; a Message argument stays nested. A translation
/// may reorder the arguments as {1} and {0}. lupdate misparses a literal or a nested tr() as the first argument, so
/// assign such a value to a variable first.
template <class First, class... Rest>
Message tr(std::format_string<FormatArgument<First>, FormatArgument<Rest>...> sourceText, const First& first,
           const Rest&... rest) {
    const auto makeField = [&sourceText]<class Value>([[maybe_unused]] std::size_t index,
                                                      const Value& value) -> Message {
        if constexpr (std::is_same_v<Value, Message>) {
            return value;
        } else {
            return formatField(sourceText.get(), index, std::make_format_args(value));
        }
    };
    std::vector<Message> fields{makeField(0, first)};
    (fields.push_back(makeField(fields.size(), rest)), ...);
    return Message::fromCode(std::string(sourceText.get()), std::move(fields));
}

}  // namespace dn::i18n
