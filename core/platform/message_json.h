#pragma once

#include "core/domain/message.h"
#include "core/platform/json.h"

namespace dn {

/// Sets the key "message" of `object` to the English text, and "message_data" to the code, fields and file. A literal
/// has no "message_data".
void writeMessageKeys(nlohmann::json& object, const Message& message);

/// Returns "message" as a literal if "message_data" is missing or invalid. Throws nlohmann::json::exception if
/// "message" is not a string.
Message parseMessageKeys(const nlohmann::json& object);

}  // namespace dn
