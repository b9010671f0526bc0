#pragma once

#include <filesystem>
#include <memory>
#include <string>

namespace dn {

/// Builds a file or a directory tree in a temporary directory on the destination's file system, so that the
/// destination never holds an incomplete result. Without `publish`, nothing remains.
/// Failures throw Error or std::filesystem::filesystem_error.
class StagedOutput {
public:
    /// `destination` is new or an empty directory.
    explicit StagedOutput(const std::filesystem::path& destination);

    /// An empty directory, for the result or for its inputs.
    std::filesystem::path contentDirectory() const;

    /// A free name outside `contentDirectory`, for a result that is made from it.
    std::filesystem::path archiveFile() const;

    /// Syncs `result` and moves it to the destination. It is `contentDirectory`, a file in it, or `archiveFile`.
    void publish(const std::filesystem::path& result) const;

private:
    void moveEntries() const;

    std::filesystem::path destination_;
    std::filesystem::path existingAncestor_;
    std::shared_ptr<const std::filesystem::path> stagingDirectory_;
};

/// Removes what killed processes left of their StagedOutput for `destination`; those still running are not touched.
/// Then throws Error unless `destination` is missing or an empty directory.
void prepareStagedDestination(const std::string& command, const std::filesystem::path& destination);

}  // namespace dn
