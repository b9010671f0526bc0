#include "core/datasets/formats/cvat/cvat_xml.h"

#include <sstream>

#include "core/domain/tr.h"

namespace dn {

std::string serializeXml(pugi::xml_node node, std::optional<unsigned> depth) {
    std::ostringstream text;
    node.print(text, "  ", depth ? pugi::format_default : pugi::format_raw, pugi::encoding_utf8, depth.value_or(0));
    return text.str();
}

pugi::xml_node appendXml(pugi::xml_node parent, const std::string& text) {
    pugi::xml_document document;
    const pugi::xml_parse_result result = document.load_string(text.c_str(), cvatParseOptions);
    if (!result) throw Error(i18n::tr("the stored source fields are corrupt: {:.200}", result.description()));
    return parent.append_copy(document.document_element());
}

pugi::xml_attribute ensureXmlAttribute(pugi::xml_node node, const char* name) {
    return node.attribute(name).empty() ? node.append_attribute(name) : node.attribute(name);
}

pugi::xml_node ensureXmlChild(pugi::xml_node node, const char* name) {
    return node.child(name).empty() ? node.append_child(name) : node.child(name);
}

}  // namespace dn
