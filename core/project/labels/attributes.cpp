#include "core/project/labels/attributes.h"

#include <algorithm>

namespace dn {

AttributeType getValueType(const AttributeValue& value) {
    if (std::holds_alternative<bool>(value)) return AttributeType::flag;
    return std::holds_alternative<double>(value) ? AttributeType::number : AttributeType::text;
}

void mergeAttributeDefinitions(std::vector<AttributeDefinition>& definitions,
                               std::span<const AttributeDefinition> added) {
    for (const AttributeDefinition& definition : added) {
        if (!std::ranges::contains(definitions, definition.name, &AttributeDefinition::name))
            definitions.push_back(definition);
    }
}

void mergeAttributeChoices(std::vector<AttributeDefinition>& definitions, std::span<const AttributeDefinition> added) {
    for (const AttributeDefinition& definition : added) {
        const auto existing = std::ranges::find(definitions, definition.name, &AttributeDefinition::name);
        if (existing == definitions.end() || existing->type != AttributeType::choice) continue;
        for (const std::string& choice : definition.choices) {
            if (!std::ranges::contains(existing->choices, choice)) existing->choices.push_back(choice);
        }
    }
}

}  // namespace dn
