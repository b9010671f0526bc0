#include "core/datasets/formats/cvat/cvat_header.h"

#include <charconv>
#include <format>
#include <set>

#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/datasets/formats/cvat/cvat_attributes.h"
#include "core/datasets/formats/cvat/cvat_xml.h"
#include "core/platform/text.h"

namespace dn {
namespace {

/// Returns the complete header if the export keeps personal fields.
pugi::xml_node appendStoredHeader(pugi::xml_node parent, const SourceFile& file) {
    const Json fields = parseJson(file.fields);
    return appendXml(parent, jsonToString(getJsonMember(fields, fields.contains("owner") ? "owner" : "header")));
}

void updateCvatLabel(pugi::xml_node label, const CvatLabelDeclaration& declaration) {
    const auto& [id, name, color] = declaration.info;
    const bool isNew = label.child("name").empty();
    const bool isBackground = isSameClassName(name, "background") && isSameClassName(getCvatLabelName(label), name);
    if (!isBackground && getCvatLabelName(label) != name) ensureXmlChild(label, "name").text() = name.c_str();
    if (isNew || (id != ignoreId && parseCvatColor(label).value_or(color) != color))
        ensureXmlChild(label, "color").text() = std::format("#{:02x}{:02x}{:02x}", color.r, color.g, color.b).c_str();
    if (isNew) label.append_child("attributes");
    std::vector<AttributeDefinition> definitions = declaration.attributes;
    mergeAttributeDefinitions(definitions, parseCvatDefinitions(label));
    mergeAttributeDefinitions(definitions, declaration.undeclaredAttributes);
    updateCvatDefinitions(label, definitions);
}

/// Appends the file's labels whose classes still exist and are not in `declaredIds` yet, with their skeleton points.
void appendSourceLabels(pugi::xml_node labels, const SourceFile& file,
                        const std::vector<CvatLabelDeclaration>& declarations, std::set<ClassId>& declaredIds) {
    pugi::xml_document document;
    std::map<std::string, std::string> exportedNames;
    for (const pugi::xpath_node& found : appendStoredHeader(document, file).select_nodes("meta/*/labels/label")) {
        const pugi::xml_node label = found.node();
        if (!label.child("parent").empty()) {
            const auto parent = exportedNames.find(label.child_value("parent"));
            if (parent != exportedNames.end())
                labels.append_copy(label).child("parent").text() = parent->second.c_str();
            continue;
        }
        const auto entry = file.classIds.find(getCvatLabelName(label));
        if (entry == file.classIds.end()) continue;
        const auto declaration =
            std::ranges::find(declarations, entry->second, [](const auto& other) { return other.info.id; });
        if (declaration == declarations.end() || !declaredIds.insert(entry->second).second) continue;
        const pugi::xml_node copy = labels.append_copy(label);
        updateCvatLabel(copy, *declaration);
        exportedNames[label.child_value("name")] = copy.child_value("name");
    }
}

}  // namespace

std::vector<pugi::xml_node> listCvatLabels(pugi::xml_node root) {
    std::vector<pugi::xml_node> labels;
    for (const pugi::xpath_node& label : root.select_nodes("meta/*/labels/label[not(parent)]"))
        labels.push_back(label.node());
    return labels;
}

std::string getCvatLabelName(pugi::xml_node label) { return normalizeName(label.child_value("name")); }

std::optional<Rgb> parseCvatColor(pugi::xml_node label) {
    const std::string text = trimWhitespace(label.child_value("color"));
    unsigned bits = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(text.data() + 1, end, bits, 16).ptr != end)
        return std::nullopt;
    const auto extractByte = [bits](unsigned shift) { return static_cast<std::uint8_t>(bits >> shift); };
    return Rgb{extractByte(16), extractByte(8), extractByte(0)};
}

Json extractCvatHeader(pugi::xml_node root) {
    pugi::xml_document document;
    pugi::xml_node header = document.append_child("annotations");
    for (const pugi::xml_node child : root.children()) {
        const std::string_view name = child.name();
        if (child.type() == pugi::node_element && name != "image" && name != "track") header.append_copy(child);
    }
    for (const pugi::xpath_node& found : header.select_nodes(".//text()[not(ancestor::labels)]"))
        found.node().set_value(removeAbsolutePath(found.node().value()).c_str());
    const std::string completeText = serializeXml(header);
    for (const pugi::xpath_node& found :
         header.select_nodes(".//*[(self::owner or self::assignee) and not(ancestor::owner or ancestor::assignee) and "
                             "normalize-space()]"))
        found.node().remove_children();
    Json fields{{"header", serializeXml(header)}};
    if (fields["header"] != completeText) fields["owner"] = completeText;
    return fields;
}

std::string formatCvatHeader(const std::vector<SourceFile>& files,
                             const std::vector<CvatLabelDeclaration>& declarations) {
    pugi::xml_document document;
    const pugi::xml_node root = files.empty() ? appendXml(document, "<annotations><version>1.1</version></annotations>")
                                              : appendStoredHeader(document, files.front());
    pugi::xml_node labels = root.select_node("meta/*/labels").node();
    if (labels.empty()) labels = ensureXmlChild(ensureXmlChild(root, "meta"), "task").append_child("labels");
    labels.remove_children();
    std::set<ClassId> declaredIds;
    for (const SourceFile& file : files) appendSourceLabels(labels, file, declarations, declaredIds);
    for (const CvatLabelDeclaration& declaration : declarations) {
        if (declaration.isRequired && !declaredIds.contains(declaration.info.id))
            updateCvatLabel(labels.append_child("label"), declaration);
    }
    std::string text;
    for (const pugi::xml_node child : root.children()) text += serializeXml(child, 1);
    return text;
}

}  // namespace dn
