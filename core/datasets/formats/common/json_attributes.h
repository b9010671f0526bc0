#pragma once

#include <span>

#include "core/datasets/formats/common/json_file.h"
#include "core/project/labels/attributes.h"

namespace dn {

/// Returns the Boolean, numeric and string members of `object`.
Attributes parseJsonAttributes(const Json& object);

/// Makes the object `parent[key]` hold `attributes`. Members that are equal already, or are not scalar, stay as they
/// are.
void updateJsonAttributes(Json& parent, const char* key, const Attributes& attributes);

/// Returns an integer if `value` has no fractional part.
Json numberToJson(double value);

/// Declares each of `attributes` that `definitions` lacks, with the type of its value.
void declareAttributes(std::vector<AttributeDefinition>& definitions, const Attributes& attributes);

/// Whether `object` has a member outside `knownKeys` whose value is not null, false, zero or empty.
bool hasOtherMembers(const Json& object, std::span<const std::string_view> knownKeys);

}  // namespace dn
