#pragma once

#include <pugixml.hpp>
#include <span>

#include "core/project/labels/attributes.h"

namespace dn {

/// Returns the declarations of a <label>.
std::vector<AttributeDefinition> parseCvatDefinitions(pugi::xml_node label);

/// Makes a <label> declare `definitions`. Its other declarations, and those that are equal already, stay as they are.
void updateCvatDefinitions(pugi::xml_node label, std::span<const AttributeDefinition> definitions);

/// Returns the values of a shape. One that is undeclared, or does not match its declared type, is text.
Attributes parseCvatAttributes(pugi::xml_node shape, std::span<const AttributeDefinition> definitions);

/// Makes a shape hold `attributes`. A value that is equal already keeps its spelling.
void updateCvatAttributes(pugi::xml_node shape, const Attributes& attributes);

}  // namespace dn
