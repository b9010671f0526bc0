#include "core/domain/format_string.h"

#include <algorithm>
#include <charconv>

namespace dn {

FormatString::FormatString(std::string_view text) : literals_(1) {
    std::size_t nextAutomaticIndex = 0;
    while (!text.empty()) {
        const std::size_t endIndex = text.starts_with('{') ? text.find('}') : std::string_view::npos;
        const bool isEscapedBrace = text.starts_with("{{") || text.starts_with("}}");
        if (isEscapedBrace || endIndex == std::string_view::npos) {
            literals_.back() += text.front();
            text.remove_prefix(isEscapedBrace ? 2 : 1);
            continue;
        }
        std::size_t index = 0;
        const auto [specificationStart, errorCode] = std::from_chars(&text[1], &text[endIndex], index);
        if (errorCode != std::errc()) index = nextAutomaticIndex++;
        placeholders_.push_back({index, {specificationStart, &text[endIndex]}});
        literals_.emplace_back();
        text.remove_prefix(endIndex + 1);
    }
}

std::string FormatString::getSpecification(std::size_t index) const {
    const auto placeholder = std::ranges::find(placeholders_, index, &Placeholder::index);
    return placeholder == placeholders_.end() ? "" : placeholder->specification;
}

bool FormatString::hasSamePlaceholders(const FormatString& other) const {
    return std::ranges::is_permutation(placeholders_, other.placeholders_);
}

std::string FormatString::substitute(std::span<const std::string> values) const {
    std::string text = literals_.front();
    for (std::size_t position = 0; position < placeholders_.size(); ++position) {
        if (const std::size_t index = placeholders_[position].index; index < values.size()) text += values[index];
        text += literals_[position + 1];
    }
    return text;
}

}  // namespace dn
