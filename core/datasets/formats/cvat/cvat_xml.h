#pragma once

#include <pugixml.hpp>

#include "core/datasets/format.h"

namespace dn {

inline constexpr const char* cvatXmlFormatName = "cvat-xml";

// CVAT ignores the XML attributes that it does not know. These two state what its elements cannot.

/// "true" for an image that is approved to have no objects. Without it, an image without shapes is unlabeled.
inline constexpr const char* cvatReviewedAttribute = "reviewed";
/// The width of a polyline or of points that cover pixels.
inline constexpr const char* cvatStrokeWidthAttribute = "stroke_width";

/// Keeps a value that consists of whitespace.
inline constexpr unsigned cvatParseOptions = pugi::parse_default | pugi::parse_ws_pcdata_single;

/// A SourceFile has the fields "header", the root element without images and people, and "owner", the same with people
/// if it names any. An image has "element", without its name and children, and "tags", pairs of position and element.
std::optional<DatasetIndex> readCvatXml(DatasetSource& source);

/// Returns `node` on one line or, with a `depth`, indented.
std::string serializeXml(pugi::xml_node node, std::optional<unsigned> depth = {});

/// Appends the element `text` to `parent`, and returns it. Throws Error if it is not an element.
pugi::xml_node appendXml(pugi::xml_node parent, const std::string& text);

/// Returns the attribute or the child called `name`, which is appended if it is absent.
pugi::xml_attribute ensureXmlAttribute(pugi::xml_node node, const char* name);
pugi::xml_node ensureXmlChild(pugi::xml_node node, const char* name);

}  // namespace dn
