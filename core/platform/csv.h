#pragma once

#include <string>

namespace dn {

/// Quotes `text` as a CSV field. Prefixes an apostrophe if a spreadsheet would otherwise evaluate it as a formula.
inline std::string escapeCsvField(const std::string& text) {
    std::string field = text.find_first_of("=+-@\t\r") == 0 ? "\"'" : "\"";
    for (const char character : text) field.append(character == '"' ? 2 : 1, character);
    return field + '"';
}

}  // namespace dn
