#pragma once

#include <nlohmann/json.hpp>

#include "core/project/labels/object_record.h"

namespace dn {

// The JSON of objects and attributes. The parsers throw Error or nlohmann::json::exception, without a file name.

/// Returns the value of the key `field` in `entry`, which must be an integer in [minValue, maxValue].
std::int64_t parseIntegerField(const nlohmann::json& entry, const char* field, std::int64_t minValue,
                               std::int64_t maxValue);

nlohmann::json regionToJson(const Region& region);
Region parseRegion(const nlohmann::json& entry, Size imageSize);

nlohmann::json sourceToJson(const SourceFields& source);
SourceFields parseSource(const nlohmann::json& entry);

nlohmann::json objectToJson(const ObjectRecord& object);
ObjectRecord parseObject(const nlohmann::json& entry, Size imageSize);

nlohmann::json attributeDefinitionToJson(const AttributeDefinition& definition);
AttributeDefinition parseAttributeDefinition(const nlohmann::json& entry);

}  // namespace dn
