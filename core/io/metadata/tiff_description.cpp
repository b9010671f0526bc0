#include "core/io/metadata/tiff_description.h"

#include <algorithm>
#include <array>
#include <map>
#include <pugixml.hpp>
#include <ranges>
#include <set>
#include <sstream>

#include "core/domain/tr.h"
#include "core/io/metadata/bytes.h"
#include "core/platform/json.h"

namespace dn {
namespace {

std::string_view getLocalName(pugi::xml_node node) {
    const std::string_view name = node.name();
    return name.substr(name.find(':') + 1);
}

bool isAllowedOmeElement(pugi::xml_node node, const std::set<std::string>& moduloIds) {
    static const std::multimap<std::string_view, std::string_view> childrenByParent{
        {"OME", "Image"},    {"OME", "BinaryOnly"}, {"OME", "StructuredAnnotations"},
        {"Image", "Pixels"}, {"Pixels", "Channel"}, {"Pixels", "TiffData"},
        {"Pixels", "Plane"}, {"TiffData", "UUID"},  {"XMLAnnotation", "Value"},
        {"Value", "Modulo"}};
    const std::string_view parent = getLocalName(node.parent());
    const std::string_view name = getLocalName(node);
    if (parent == "UUID") return node.type() == pugi::node_pcdata;
    if (parent == "Modulo") return name.starts_with("ModuloAlong");
    if (name == "XMLAnnotation" || name == "AnnotationRef") {
        return (parent == "StructuredAnnotations" || parent == "Image" || parent == "Pixels") &&
               moduloIds.contains(node.attribute("ID").value());
    }
    const auto [first, last] = childrenByParent.equal_range(parent);
    return std::ranges::contains(std::ranges::subrange(first, last) | std::views::values, name);
}

void stripOmeElement(pugi::xml_node element, const std::set<std::string>& moduloIds) {
    const std::string_view name = getLocalName(element);
    element.remove_attribute("Creator");
    element.remove_attribute("Annotator");
    if (name == "Image") element.remove_attribute("Name");  // Often the path of the acquisition.
    for (const char* attributeName : {"FileName", "MetadataFile"}) {
        pugi::xml_attribute attribute = element.attribute(attributeName);
        const std::string path = attribute.value();
        if (path.find_first_of("/\\") == 0 || path.find(':') == 1)
            attribute.set_value(path.substr(path.find_last_of("/\\") + 1).c_str());
    }
    if (name.starts_with("ModuloAlong")) return;  // Its children are the coordinates along an axis.
    for (pugi::xml_node child = element.first_child(); !child.empty();) {
        const pugi::xml_node next = child.next_sibling();
        if (isAllowedOmeElement(child, moduloIds)) {
            stripOmeElement(child, moduloIds);
        } else {
            element.remove_child(child);
        }
        child = next;
    }
}

std::string stripOmeXml(std::string_view description) {
    pugi::xml_document document;
    const pugi::xml_parse_result result =
        document.load_buffer(description.data(), description.size(), pugi::parse_default, pugi::encoding_utf8);
    if (!result) throw Error(i18n::tr("has malformed OME-XML ({})", result.description()));
    const pugi::xml_node root = document.document_element();
    if (getLocalName(root) != "OME") return {};
    // A modulo annotation declares axes beyond X, Y, Z, C and T.
    std::set<std::string> moduloIds;
    for (const pugi::xml_node group : root.children()) {
        for (const pugi::xml_node annotation : group.children()) {
            if (std::string_view(annotation.attribute("Namespace").value()).ends_with("/dimension/modulo"))
                moduloIds.insert(annotation.attribute("ID").value());
        }
    }
    stripOmeElement(root, moduloIds);
    std::ostringstream output;
    output << R"(<?xml version="1.0" encoding="UTF-8"?>)";
    root.print(output, "", pugi::format_raw, pugi::encoding_utf8);
    return output.str();
}

std::string stripImageJDescription(std::string_view description) {
    constexpr auto allowedKeys = std::to_array<std::string_view>(
        {"ImageJ", "images", "channels", "slices", "frames",  "hyperstack", "order", "mode",    "loop",    "unit",
         "yunit",  "zunit",  "tunit",    "vunit",  "spacing", "finterval",  "fps",   "xorigin", "yorigin", "zorigin",
         "min",    "max",    "cf",       "c0",     "c1",      "c2",         "c3",    "c4",      "zeroclip"});
    std::string output;
    for (const auto range : std::views::split(description, '\n')) {
        const std::string_view line(range);
        if (std::ranges::contains(allowedKeys, line.substr(0, line.find('=')))) output.append(line).push_back('\n');
    }
    return output;
}

std::string stripTifffileDescription(std::string_view description) {
    try {
        const nlohmann::json fields = parseJson(description);
        // A truncated series has pixels that no IFD refers to. They are removed, so its shape no longer applies.
        if (!fields.contains("shape") || fields.contains("truncated")) return {};
        std::string output = R"({"shape": )" + toJsonString(fields["shape"]);
        if (fields.contains("axes")) output += R"(, "axes": )" + toJsonString(fields["axes"]);
        return output + '}';
    } catch (const Error&) {
        return {};
    }
}

}  // namespace

bool isOmeXml(std::string_view description) { return description.contains("<OME") || description.contains(":OME "); }

OmeChannelLayout parseOmeChannelLayout(std::string_view description) {
    // After a parse error, the document retains the nodes that precede it.
    pugi::xml_document document;
    document.load_buffer(description.data(), description.size(), pugi::parse_default, pugi::encoding_utf8);
    const pugi::xml_node pixels =
        document.find_node([](pugi::xml_node node) { return getLocalName(node) == "Pixels"; });
    const auto getAxisSize = [pixels](char axis) {
        constexpr int maxAxisSize = 1'000'000;
        return std::clamp(pixels.attribute((std::string("Size") + axis).c_str()).as_int(), 1, maxAxisSize);
    };
    OmeChannelLayout layout{.sampleCount = getAxisSize('C')};
    const std::string_view dimensionOrder = pixels.attribute("DimensionOrder").value();
    if (!dimensionOrder.starts_with("XY")) return layout;
    for (const char axis : dimensionOrder.substr(2, 2)) {
        if (axis != 'Z' && axis != 'T') break;
        layout.pageStride *= getAxisSize(axis);
    }
    return layout;
}

std::string stripTiffDescription(std::string_view description) {
    if (description.starts_with("ImageJ=")) return stripImageJDescription(description);
    if (description.starts_with('{')) return stripTifffileDescription(description);
    return isOmeXml(description) ? stripOmeXml(description) : std::string();
}

ImageJMetadata stripImageJMetadata(const ImageJMetadata& metadata) {
    const std::string_view bytes = metadata.bytes;
    const std::endian order = bytes.starts_with("IJIJ") ? std::endian::big : std::endian::little;
    const auto getTypeCode = [](std::string_view name) { return readUnsigned(name, 0, 4, std::endian::big); };
    try {
        // The header is a signature, then a type code and a record count for each type.
        const std::string_view header = sliceBytes(bytes, 0, metadata.byteCounts.front());
        ImageJMetadata output{std::string(sliceBytes(header, 0, 4)), {0}};
        std::string records;
        std::size_t recordIndex = 1;
        std::uint64_t recordOffset = header.size();
        for (std::size_t offset = 4; offset < header.size(); offset += 8) {
            const std::uint64_t type = readUnsigned(header, offset, 4, order);
            const bool isAllowed = type == getTypeCode("luts") || type == getTypeCode("rang");
            if (isAllowed) output.bytes += sliceBytes(header, offset, 8);
            for (std::uint64_t remaining = readUnsigned(header, offset + 4, 4, order); remaining > 0; --remaining) {
                if (recordIndex == metadata.byteCounts.size()) return {};
                const std::string_view record = sliceBytes(bytes, recordOffset, metadata.byteCounts[recordIndex++]);
                recordOffset += record.size();
                if (!isAllowed) continue;
                records += record;
                output.byteCounts.push_back(record.size());
            }
        }
        if (records.empty()) return {};
        output.byteCounts.front() = output.bytes.size();
        output.bytes += records;
        return output;
    } catch (const Error&) {
        return {};
    }
}

}  // namespace dn
