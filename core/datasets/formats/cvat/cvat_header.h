#pragma once

#include <pugixml.hpp>

#include "core/datasets/dataset_index.h"
#include "core/datasets/formats/common/json_file.h"

namespace dn {

// The header is the root element without its images and tracks: the version and <meta>.

/// Returns the <label> elements, except those of a skeleton's points.
std::vector<pugi::xml_node> listCvatLabels(pugi::xml_node root);
std::string getCvatLabelName(pugi::xml_node label);
std::optional<Rgb> parseCvatColor(pugi::xml_node label);

/// Returns the fields of a SourceFile; see readCvatXml.
Json extractCvatHeader(pugi::xml_node root);

struct CvatLabelDeclaration {
    ClassInfo info;
    std::vector<AttributeDefinition> attributes;
    /// Those that objects have although the class does not declare them. A source's own declarations take precedence.
    std::vector<AttributeDefinition> undeclaredAttributes;
    bool isRequired = true;  ///< False if it is written only where a source declares it.
};

/// Returns the children of the root element: the first file's, with the labels of all `files` brought up to date.
std::string formatCvatHeader(const std::vector<SourceFile>& files,
                             const std::vector<CvatLabelDeclaration>& declarations);

}  // namespace dn
