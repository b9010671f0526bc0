#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dn {

// All of these throw Error, naming the file and the cause.

std::string readBytes(const std::filesystem::path& file);

/// Returns the contents of a text file as UTF-8, without a byte-order mark.
std::string readText(const std::filesystem::path& file);

/// Creates the parent directories, then replaces `file` atomically and durably: a reader, a kill or a power failure
/// sees the old contents or the new. Follows a symbolic link, preserves permissions and refuses a read-only file.
/// After an Error the old contents remain, unless only the final sync of the directory failed.
void writeAtomically(const std::filesystem::path& file, std::string_view bytes);
void writeAtomically(const std::filesystem::path& file, std::span<const std::string_view> parts);

/// Syncs a finished file or directory tree, renames it to `destination` on the same file system, and syncs the
/// directory there. Creates the parent directories. Replaces an existing file or empty directory.
void moveDurably(const std::filesystem::path& source, const std::filesystem::path& destination);

/// Creates the parent directories and then `file`, which must not exist; removes it if the write fails. It does not
/// sync, so it is for temporary files, and for staged ones that moveDurably publishes.
void writeNewFile(const std::filesystem::path& file, std::string_view bytes);

void createParentDirectories(const std::filesystem::path& file);

/// Recursively lists the non-hidden files in `directory`, as sorted relative paths with '/' separators.
std::vector<std::string> listFiles(const std::filesystem::path& directory);

/// The result includes the leading dot.
std::string getLowercaseExtension(const std::filesystem::path& file);

/// Returns the hash in lowercase hexadecimal.
std::string computeSha256(std::string_view bytes);

}  // namespace dn
