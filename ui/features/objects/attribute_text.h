#pragma once

#include <QString>

#include "core/project/labels/object_record.h"

namespace dn::ui {

/// A flag is "true" or "false", and a number has a decimal point, as in exported files.
QString formatAttributeValue(const AttributeValue& value);

/// The inverse of formatAttributeValue. Returns nullopt if `text` is empty or not a value of `type`.
std::optional<AttributeValue> parseAttributeText(const QString& text, AttributeType type);

/// Summarizes the object's own values, and whether it is a crowd, in one line.
QString formatAttributes(const ObjectRecord& object);

}  // namespace dn::ui
