#include "core/datasets/formats/cvat/cvat_attributes.h"

#include <charconv>
#include <cmath>
#include <format>

#include "core/datasets/formats/cvat/cvat_xml.h"
#include "core/domain/join.h"
#include "core/platform/text.h"

namespace dn {
namespace {

constexpr double maxDefaultMagnitude = 1e9;

AttributeValue parseCvatValue(const std::string& text, AttributeType type) {
    const std::string lowercaseText = toLowerAscii(text);
    if (type == AttributeType::flag && (lowercaseText == "true" || lowercaseText == "false"))
        return lowercaseText == "true";
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const bool isNumber = error == std::errc() && end == text.data() + text.size() && std::isfinite(number);
    return type == AttributeType::number && isNumber ? AttributeValue(number) : AttributeValue(text);
}

std::string formatCvatValue(const AttributeValue& value) {
    return std::visit([](const auto& alternative) { return std::format("{}", alternative); }, value);
}

AttributeDefinition parseCvatDefinition(pugi::xml_node node) {
    AttributeDefinition definition{node.child_value("name")};
    const std::string_view inputType = node.child_value("input_type");
    const std::string defaultText = node.child_value("default_value");
    if (inputType == "checkbox") definition.type = AttributeType::flag;
    if (inputType == "number") definition.type = AttributeType::number;
    if (inputType == "select" || inputType == "radio") {
        definition.type = AttributeType::choice;
        // CVAT writes a value on each line; Datumaro's files separate them with spaces.
        const std::string values = node.child_value("values");
        definition.choices = splitText(values, values.contains('\n') || values == defaultText ? "\n" : " ");
    }
    const AttributeValue value = parseCvatValue(defaultText, definition.type);
    const double* number = std::get_if<double>(&value);
    const bool hasDeclaredType = definition.type == AttributeType::choice || getValueType(value) == definition.type;
    if (!defaultText.empty() && hasDeclaredType && (number == nullptr || std::abs(*number) <= maxDefaultMagnitude))
        definition.defaultValue = value;
    return definition;
}

void setChildText(pugi::xml_node node, const char* name, const std::string& text) {
    pugi::xml_node child = ensureXmlChild(node, name);
    child.remove_children();
    if (!text.empty()) child.text() = text.c_str();
}

void setCvatDefinition(pugi::xml_node node, const AttributeDefinition& definition) {
    const std::string defaultText = definition.defaultValue ? formatCvatValue(*definition.defaultValue) : "";
    std::pair<const char*, std::string> input{"text", defaultText};
    if (definition.type == AttributeType::choice) input = {"select", join(definition.choices, "\n")};
    if (definition.type == AttributeType::flag) input = {"checkbox", defaultText.empty() ? "false" : defaultText};
    if (definition.type == AttributeType::number) input = {"number", "-1000000000\n1000000000\n0.001"};
    setChildText(node, "name", definition.name);
    if (node.child("mutable").empty()) setChildText(node, "mutable", "False");
    setChildText(node, "input_type", input.first);
    setChildText(node, "default_value", defaultText);
    setChildText(node, "values", input.second);
}

}  // namespace

std::vector<AttributeDefinition> parseCvatDefinitions(pugi::xml_node label) {
    std::vector<AttributeDefinition> definitions;
    for (const pugi::xml_node node : label.child("attributes").children("attribute")) {
        AttributeDefinition definition = parseCvatDefinition(node);
        if (!definition.name.empty()) definitions.push_back(std::move(definition));
    }
    return definitions;
}

void updateCvatDefinitions(pugi::xml_node label, std::span<const AttributeDefinition> definitions) {
    for (const AttributeDefinition& definition : definitions) {
        pugi::xml_node list = ensureXmlChild(label, "attributes");
        const pugi::xml_node node =
            list.find_child([&](pugi::xml_node child) { return child.child_value("name") == definition.name; });
        if (node.empty() || parseCvatDefinition(node) != definition)
            setCvatDefinition(node.empty() ? list.append_child("attribute") : node, definition);
    }
}

Attributes parseCvatAttributes(pugi::xml_node shape, std::span<const AttributeDefinition> definitions) {
    Attributes attributes;
    for (const pugi::xml_node node : shape.children("attribute")) {
        const std::string name = node.attribute("name").value();
        const auto definition = std::ranges::find(definitions, name, &AttributeDefinition::name);
        const AttributeType type = definition == definitions.end() ? AttributeType::text : definition->type;
        attributes.try_emplace(name, parseCvatValue(node.child_value(), type));
    }
    return attributes;
}

void updateCvatAttributes(pugi::xml_node shape, const Attributes& attributes) {
    const auto children = shape.children("attribute");
    for (const pugi::xml_node node : std::vector(children.begin(), children.end())) {
        if (!attributes.contains(node.attribute("name").value())) shape.remove_child(node);
    }
    for (const auto& [name, value] : attributes) {
        pugi::xml_node node = shape.find_child_by_attribute("attribute", "name", name.c_str());
        if (!node.empty() && parseCvatValue(node.child_value(), getValueType(value)) == value) continue;
        if (node.empty()) node = shape.append_child("attribute");
        ensureXmlAttribute(node, "name") = name.c_str();
        node.text() = formatCvatValue(value).c_str();
    }
}

}  // namespace dn
