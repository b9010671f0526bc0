#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "core/domain/enum_names.h"

namespace dn {

enum class AttributeType : std::uint8_t { choice, flag, number, text };

constexpr auto listEnumNames(AttributeType /*type*/) {
    using enum AttributeType;
    return std::to_array<EnumName<AttributeType>>(
        {{choice, "choice"}, {flag, "flag"}, {number, "number"}, {text, "text"}});
}

/// A choice is stored as its text.
using AttributeValue = std::variant<bool, double, std::string>;

/// An object's values, by attribute name. It keeps values that its class does not declare, so a change of class or of
/// the declarations loses nothing.
using Attributes = std::map<std::string, AttributeValue>;

/// An attribute that a class declares for its objects.
struct AttributeDefinition {
    std::string name;
    AttributeType type = AttributeType::text;
    std::vector<std::string> choices;
    /// Applies to objects that have no value of their own. A number's magnitude must not exceed 1e9.
    std::optional<AttributeValue> defaultValue;
    bool operator==(const AttributeDefinition&) const = default;
};

/// Returns `text` for a string, which may also be a choice.
AttributeType getValueType(const AttributeValue& value);

/// Appends each of `added` whose name `definitions` lacks.
void mergeAttributeDefinitions(std::vector<AttributeDefinition>& definitions,
                               std::span<const AttributeDefinition> added);

/// Gives each choice attribute in `definitions` the choices that it lacks and its namesake in `added` has.
void mergeAttributeChoices(std::vector<AttributeDefinition>& definitions, std::span<const AttributeDefinition> added);

}  // namespace dn
