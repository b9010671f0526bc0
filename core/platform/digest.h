#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace dn {

// BLAKE2b-256 in lowercase hexadecimal. Used for whole images and weights, since it is several times as fast as Qt's
// SHA-256.

/// Hashes the concatenation of `parts`.
std::string computeDigest(std::initializer_list<std::string_view> parts);

/// Throws Error, naming the file and the cause.
std::string computeFileDigest(const std::filesystem::path& file);

}  // namespace dn
