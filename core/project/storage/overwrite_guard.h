#pragma once

#include <map>
#include <mutex>

#include "core/project/storage/project.h"

namespace dn {

/// The state of an image's label files when the base of its revisions was read.
struct StoredBase {
    FileSet::Digest digest;
    LabelReadReport report;
    std::optional<ImageFingerprint> fingerprint;  ///< Of the image, so that a later change of its file has no effect.
};

/// Writes a project on behalf of the holder of its lock. Programs such as git ignore the lock, so externally modified
/// files are first backed up to `.deconvnet/replaced/`, with a notice. Failures throw Error.
class OverwriteGuard {
public:
    /// Records the digest of the stored settings as the baseline for detecting external changes.
    explicit OverwriteGuard(Project project);

    void writeSettings(const ProjectSettings& settings, const Task& task);

    /// Writes `settings` only if the stored settings are missing, or lack or rename a class that the masks need.
    void ensureSettings(const ProjectSettings& settings, const Task& task);

    enum class WriteMode : std::uint8_t { snapshot, changesIfPossible };

    /// Returns whether only the changes were written, which leaves the label maps stale.
    bool writeRevision(const std::string& name, const Revision& revision, const StoredBase& base,
                       const ClassTable& classes, WriteMode mode, const Task& task);

    /// Runs maintainProject. Unlike the other functions, it may run concurrently with them.
    void runMaintenance(const Task& task);

private:
    /// The digests of label files before and after maintenance, which is not an external change.
    struct MaintainedLabels {
        FileSet::Digest before;
        FileSet::Digest after;
    };

    struct WrittenLabels {
        std::string signature;
        FileSet::Digest digest;            ///< Unset after a write of changes, since it would read the whole snapshot.
        std::optional<Revision> snapshot;  ///< The revision that the stored snapshot holds, if it is known.
    };

    void requireProjectDirectory() const;
    void checkForExternalChanges(const std::string& name, const FileSet& files, WrittenLabels& written,
                                 const Revision& revision, const StoredBase& base, const Task& task) const;
    void backUpChangedFiles(const FileSet& files, const std::filesystem::path& reportedPath, const Task& task) const;

    /// Returns the path of the copy of `reportedPath`.
    std::filesystem::path backUpFiles(const FileSet& files, const std::filesystem::path& reportedPath) const;

    Project project_;
    FileSet::Digest settingsDigest_;
    bool settingsWriteFailed_ = false;
    std::mutex labelsMutex_;  ///< Held while label files are written, and for the next two members.
    std::map<std::string, WrittenLabels> writtenLabels_;
    std::map<std::string, MaintainedLabels> maintainedLabels_;
};

}  // namespace dn
