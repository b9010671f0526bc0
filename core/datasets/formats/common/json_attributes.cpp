#include "core/datasets/formats/common/json_attributes.h"

#include <cmath>

namespace dn {

Attributes parseJsonAttributes(const Json& object) {
    Attributes attributes;
    if (!object.is_object()) return attributes;
    for (const auto& [name, value] : object.get_ref<const Json::object_t&>()) {
        if (value.is_boolean()) attributes[name] = value.get<bool>();
        if (value.is_number()) attributes[name] = value.get<double>();
        if (value.is_string()) attributes[name] = value.get<std::string>();
    }
    return attributes;
}

void updateJsonAttributes(Json& parent, const char* key, const Attributes& attributes) {
    const Attributes stored = parseJsonAttributes(getJsonMember(parent, key));
    if (stored == attributes) return;
    Json& object = parent[key];
    if (!object.is_object()) object = Json::object();
    for (const auto& [name, value] : stored) {
        if (!attributes.contains(name)) object.erase(name);
    }
    for (const auto& [name, value] : attributes) {
        if (const auto entry = stored.find(name); entry != stored.end() && entry->second == value) continue;
        const double* number = std::get_if<double>(&value);
        object[name] = number != nullptr ? numberToJson(*number)
                                         : std::visit([](const auto& other) { return Json(other); }, value);
    }
}

Json numberToJson(double value) {
    constexpr double maxExactInteger = 0x1p53;
    const bool isInteger = value == std::trunc(value) && std::abs(value) <= maxExactInteger;
    return isInteger ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

void declareAttributes(std::vector<AttributeDefinition>& definitions, const Attributes& attributes) {
    // Bounds the search if every object has names of its own. Undeclared values are kept too.
    constexpr std::size_t maxDefinitionCount = 200;
    for (const auto& [name, value] : attributes) {
        if (definitions.size() >= maxDefinitionCount) return;
        if (name.empty() || std::ranges::contains(definitions, name, &AttributeDefinition::name)) continue;
        definitions.emplace_back(name, getValueType(value));
    }
}

bool hasOtherMembers(const Json& object, std::span<const std::string_view> knownKeys) {
    return std::ranges::any_of(object.get_ref<const Json::object_t&>(), [knownKeys](const auto& member) {
        const Json& value = member.second;
        return !std::ranges::contains(knownKeys, member.first) && !value.empty() && value != Json(false) &&
               value != Json(0) && value != Json("");
    });
}

}  // namespace dn
