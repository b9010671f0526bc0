#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

/// Removes leading and trailing Unicode whitespace.
std::string trimWhitespace(const std::string& text);

/// Trims `text`, normalizes it to NFC and replaces no-break spaces with spaces, so that visually identical names
/// compare equal.
std::string normalizeName(const std::string& text);

/// Converts only A to Z, so `text` may be a file name that is not valid UTF-8.
std::string toLowerAscii(const std::string& text);

/// Splits `text` at any character in `separators`, and omits empty parts.
std::vector<std::string> splitText(std::string_view text, std::string_view separators);

/// Returns the trimmed, non-empty lines of `file`.
std::vector<std::string> readLines(const std::filesystem::path& file);

/// Parses a finite decimal number, independent of the locale. Throws Error for anything else.
double parseNumber(const std::string& text);

/// Throws Error if `number` has a fractional part or its magnitude exceeds 1e9.
int toInteger(double number);

}  // namespace dn
