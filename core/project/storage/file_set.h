#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace dn {

/// Returns false only if `file` definitely does not exist, so that an inaccessible file fails when it is read.
bool mayExist(const std::filesystem::path& file);

/// A set of files in one directory that are replaced atomically. New files are written to `.draft`, which is then
/// renamed to `.next`; that rename is the commit. The files are then moved into the directory one by one, and readers
/// prefer those still in `.next`. A crash therefore leaves either the old or the new set, and between writes the
/// directory contains only regular files with fixed names.
class FileSet {
public:
    /// A hash of the files' contents, valid within one process; nullopt if there are no files.
    using Digest = std::optional<std::size_t>;

    FileSet(std::filesystem::path directory, std::vector<std::string> names);

    const std::filesystem::path& directory() const { return directory_; }

    /// Returns the current location of the committed version of `name`.
    std::filesystem::path getCommittedPath(const std::string& name) const;

    bool mayContain(const std::string& name) const { return mayExist(getCommittedPath(name)); }

    /// Calls `reader` repeatedly until no concurrent write occurs, so that it sees a consistent set.
    void read(const std::function<void()>& reader) const;

    /// `writer` writes the files to replace, with writeAtomically, into the directory that it is given.
    void replace(const std::function<void(const std::filesystem::path&)>& writer) const;

    /// Removes the files in order, so the set counts as absent as soon as the first one is gone.
    void remove() const;

    Digest computeDigest() const;

    /// Changes whenever a file is written. Unlike the digest, it takes no time that depends on the files' sizes.
    std::string getSignature() const;

    void copyTo(const std::filesystem::path& directory) const;

private:
    void finishCommit() const;

    std::filesystem::path directory_;
    std::vector<std::string> names_;
};

}  // namespace dn
