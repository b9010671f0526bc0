#pragma once

#include <filesystem>
#include <functional>
#include <string>

#include "core/domain/geometry.h"
#include "core/platform/json.h"

namespace dn {

using Json = nlohmann::json;

/// Parses a JSON object. Each object in the top-level arrays `arrayKeys` is passed to `onElement` with the array's key
/// and then discarded, so a large file never becomes a full DOM. Returns the remainder. Throws Error, naming `file`.
Json parseJsonStreaming(const std::filesystem::path& file, std::initializer_list<std::string_view> arrayKeys,
                        const std::function<void(const std::string& key, Json& element)>& onElement);

/// Returns the member `key` of `object`, or JSON null if it is absent.
const Json& getJsonMember(const Json& object, const char* key);

/// Returns a string unchanged, a number in decimal, and null as "". Tools store ids as either strings or numbers.
std::string jsonToString(const Json& value);

/// Accepts a number or a numeric string. Throws Error otherwise.
double jsonToNumber(const Json& value);

/// Returns the size that an annotation declares, or `fallback` if it is missing or not positive.
Size parseDeclaredSize(const Json& width, const Json& height, Size fallback);

}  // namespace dn
