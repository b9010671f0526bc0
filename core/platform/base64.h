#pragma once

#include <string>
#include <string_view>

namespace dn {

std::string toBase64(std::string_view bytes);

/// Ignores line breaks and any other non-base64 characters.
std::string fromBase64(std::string_view text);

}  // namespace dn
