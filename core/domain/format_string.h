#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

/// A std::format string, split at its placeholders. Any text is accepted, since it may come from a catalog or a file.
class FormatString {
public:
    explicit FormatString(std::string_view text);

    /// Returns the format specification of argument `index` with its colon, such as ":.1f"; empty if it has none.
    std::string getSpecification(std::size_t index) const;

    /// Whether both use the same arguments with the same specifications, in any order.
    bool hasSamePlaceholders(const FormatString& other) const;

    /// Replaces each placeholder by its element of `values`, or by nothing if its index is out of range.
    std::string substitute(std::span<const std::string> values) const;

private:
    struct Placeholder {
        std::size_t index = 0;
        std::string specification;
        bool operator==(const Placeholder&) const = default;
    };

    std::vector<Placeholder> placeholders_;
    std::vector<std::string> literals_;  ///< The text before each placeholder, and after the last one.
};

}  // namespace dn
