#pragma once

#include <nlohmann/json.hpp>
#include <string_view>

#include "core/domain/decode_options.h"

namespace dn {

/// Maximum nesting depth of JSON and XML input.
inline constexpr int maxNestingDepth = 64;

/// Parses JSON, with comments allowed. `callback` receives each event, as in nlohmann::json::parse. Throws Error,
/// without a file name, if `text` is invalid or nested deeper than `maxNestingDepth`.
nlohmann::json parseJson(std::string_view text, const nlohmann::json::parser_callback_t& callback = {});

/// Returns the message of `error` without its "[json.exception.NAME.ID] " prefix.
std::string getJsonErrorCause(const nlohmann::json::exception& error);

/// Serializes `value`, on one line unless `indent` >= 0. Invalid UTF-8, which file names may contain, is replaced
/// rather than rejected.
std::string toJsonString(const nlohmann::json& value, int indent = -1);

/// Write and read the keys "pages" and "intensity" of `object`. An unset option is omitted.
void writeDecodeOptions(nlohmann::json& object, const DecodeOptions& decodeOptions);
DecodeOptions parseDecodeOptions(const nlohmann::json& object);

}  // namespace dn
