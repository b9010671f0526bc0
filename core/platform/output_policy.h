#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>

#include "core/domain/error.h"

namespace dn {

/// The provenance mark inside a PNG file. It holds no path and no user name.
struct Provenance {
    std::string command;      ///< The writer, such as "segment". No spaces.
    std::string inputDigest;  ///< A hexadecimal digest of what the file was computed from; may be empty.
    bool operator==(const Provenance&) const = default;
};

/// Returns nullopt unless `file` has a provenance mark and is unmodified since it was written.
std::optional<Provenance> readProvenance(const std::filesystem::path& file);

/// Throws Error unless `file` has the extension .png (case-insensitive).
void requirePngExtension(const std::filesystem::path& file);

/// An existing file that only --overwrite, or a confirmation in the GUI, may replace.
class OverwriteRequired : public Error {
public:
    using Error::Error;
};

/// The rule for every command and dialog that writes or deletes:
/// - It replaces or deletes only what it can prove that it wrote, and that is unchanged since.
/// - Any other file needs `overwrite`. Any other non-empty directory is refused.
/// - Its own inputs are never replaced or deleted.
///
/// Add the inputs, then check all outputs before any work starts. Errors name the path and the remedy.
/// The const functions are thread-safe.
class OutputPolicy {
public:
    using DirectoryPredicate = std::function<bool(const std::filesystem::path&)>;

    explicit OutputPolicy(std::string command, bool overwrite = false);

    /// Protects a file or a directory, which need not exist, under all of its names. Ignores an empty path.
    void addInput(const std::filesystem::path& input);

    /// For a path that is about to be replaced or deleted. Throws Error if it is, or contains, an input.
    void checkNotInput(const std::filesystem::path& output) const;

    /// Throws OverwriteRequired for a file that the command cannot prove to be its own, unless `overwrite` is set.
    /// Throws Error for an input, and for anything that is not a regular file.
    void checkFile(const std::filesystem::path& file) const;

    /// Calls checkFile for each of `files`, which must be distinct. OverwriteRequired reports the number of conflicts.
    void checkFiles(std::span<const std::filesystem::path> files) const;

    /// Throws Error unless `directory` is missing, empty, or recognized by `isOwnOutput`. `overwrite` has no effect.
    void checkDirectory(const std::filesystem::path& directory, const DirectoryPredicate& isOwnOutput = {}) const;

    /// Writes encoded PNG bytes atomically, with a provenance mark. Checks `file` again, since it may have been
    /// created or edited during the work.
    void writePng(const std::filesystem::path& file, std::string png, const std::string& inputDigest = {}) const;

private:
    std::string command_;
    bool overwrite_;
    std::set<std::filesystem::path> inputs_;
    std::multimap<std::uintmax_t, std::filesystem::path> inputsBySize_;
};

/// The absolute path with symbolic links resolved, as far as it exists, and without a trailing separator.
std::filesystem::path resolvePath(const std::filesystem::path& path);

}  // namespace dn
