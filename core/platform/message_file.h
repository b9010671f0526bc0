#pragma once

#include <filesystem>
#include <span>
#include <string_view>
#include <vector>

#include "core/domain/message.h"

// How `deconvnet --message-file FILE` reports its messages to a parent process: one line of JSON for each.
namespace dn {

inline constexpr const char* messageFileFlag = "--message-file";

/// Precedes each message on standard error.
inline constexpr std::string_view printedMessagePrefix = "deconvnet: ";

/// Ignores a write failure, because the message is also printed and may be the report of that same failure.
void appendMessage(const std::filesystem::path& file, const Message& message);

/// Skips malformed lines. Returns no messages if `file` cannot be read.
std::vector<Message> readMessages(const std::filesystem::path& file);

/// Returns the `output` of a process as a message, with each of `messages` nested where it was printed. All other
/// output, such as a library's warnings, stays literal.
Message attachMessages(std::string_view output, std::span<const Message> messages);

}  // namespace dn
