#include "core/project/storage/overwrite_guard.h"

#include <algorithm>
#include <utility>

#include "core/domain/tr.h"
#include "core/project/storage/maintenance.h"

namespace dn {
namespace {

bool hasAllClasses(const Project& project, const ClassTable& classes) {
    try {
        const ProjectSettings stored = project.readSettings();
        return std::ranges::all_of(classes, [&](const ClassInfo& info) {
            const ClassInfo* storedClass = stored.findClass(info.id);
            return storedClass != nullptr && storedClass->name == info.name;
        });
    } catch (const Error&) {
        return false;
    }
}

/// Records the digest after a failed write too: the write may have replaced the files before a sync failed, and a
/// retry must not attribute them to another program.
void writeAndRecordDigest(const FileSet& files, FileSet::Digest& digest, const std::function<void()>& write) {
    try {
        write();
    } catch (const Error&) {
        digest = files.computeDigest();
        throw;
    }
    digest = files.computeDigest();
}

}  // namespace

OverwriteGuard::OverwriteGuard(Project project)
    : project_(std::move(project)), settingsDigest_(project_.settingsFiles().computeDigest()) {}

void OverwriteGuard::writeSettings(const ProjectSettings& settings, const Task& task) {
    requireProjectDirectory();
    const FileSet files = project_.settingsFiles();
    if (const FileSet::Digest stored = files.computeDigest(); stored && stored != settingsDigest_) {
        backUpChangedFiles(files, project_.settingsFile(), task);
        settingsDigest_ = stored;  // Avoids another backup if the write fails and is retried.
    }
    settingsWriteFailed_ = true;
    writeAndRecordDigest(files, settingsDigest_, [&] { project_.writeSettings(settings); });
    settingsWriteFailed_ = false;
}

void OverwriteGuard::ensureSettings(const ProjectSettings& settings, const Task& task) {
    const FileSet::Digest stored = project_.settingsFiles().computeDigest();
    if (settingsWriteFailed_ || !stored || (stored != settingsDigest_ && !hasAllClasses(project_, settings.classes))) {
        writeSettings(settings, task);
    } else if (stored == settingsDigest_ && project_.isFormatOutdated()) {
        writeAndRecordDigest(project_.settingsFiles(), settingsDigest_,
                             [&] { project_.writeSettings(project_.readSettings()); });
    }
}

bool OverwriteGuard::writeRevision(const std::string& name, const Revision& revision, const StoredBase& base,
                                   const ClassTable& classes, WriteMode mode, const Task& task) {
    requireProjectDirectory();
    const std::scoped_lock lock(labelsMutex_);
    const auto fingerprint = base.fingerprint ? base.fingerprint : project_.computeFingerprint(name);
    const FileSet files = project_.labelFiles(name, fingerprint);
    WrittenLabels& written = writtenLabels_[name];
    checkForExternalChanges(name, files, written, revision, base, task);
    // Reset first, so that a failed write is followed by a snapshot.
    std::optional<Revision> snapshot = std::exchange(written.snapshot, std::nullopt);
    const bool writesChanges = mode == WriteMode::changesIfPossible && isLabeled(revision.status) && snapshot;
    if (writesChanges) {
        try {
            writeLabelChanges(files, *snapshot, revision, fingerprint);
        } catch (const Error&) {
            written.digest = files.computeDigest();
            throw;
        }
        written.digest.reset();
        written.snapshot = std::move(snapshot);
    } else {
        writeAndRecordDigest(files, written.digest,
                             [&] { project_.writeAnnotation(name, revision.buildAnnotation(), classes, fingerprint); });
        if (isLabeled(revision.status)) written.snapshot = revision;
    }
    written.signature = files.getSignature();
    return writesChanges;
}

void OverwriteGuard::runMaintenance(const Task& task) {
    maintainProject(project_, task, [this](const std::string& name, const std::function<void()>& write) {
        const std::scoped_lock lock(labelsMutex_);
        requireProjectDirectory();
        if (name.empty()) return write();
        if (writtenLabels_.contains(name)) return;
        const FileSet files = project_.storedLabelFiles(name);
        MaintainedLabels& maintained = maintainedLabels_.try_emplace(name, files.computeDigest()).first->second;
        writeAndRecordDigest(files, maintained.after, write);
    });
}

void OverwriteGuard::checkForExternalChanges(const std::string& name, const FileSet& files, WrittenLabels& written,
                                             const Revision& revision, const StoredBase& base, const Task& task) const {
    if (written.snapshot && written.snapshot->base == revision.base && files.getSignature() == written.signature)
        return;
    written.snapshot.reset();
    const FileSet::Digest stored = files.computeDigest();
    if (stored == base.digest && base.report.isSnapshotCurrent) written.snapshot = Revision{revision.base};
    if (!stored || stored == written.digest) return;
    const auto maintained = maintainedLabels_.find(name);
    const bool wasMaintained = maintained != maintainedLabels_.end() && maintained->second.before == base.digest &&
                               maintained->second.after == stored;
    if (stored != base.digest && !wasMaintained) {
        backUpChangedFiles(files, files.directory(), task);
    } else if (!base.report.damagedRecords.empty()) {
        task.reportNotice(i18n::tr("The damaged labels in {} are replaced by your work, and are kept as {}",
                                   files.directory().string(), backUpFiles(files, files.directory()).string()));
    }
    written.digest = stored;  // Avoids another backup if the write fails and is retried.
}

/// Writing would recreate the directory, leaving the labels separated from their images.
void OverwriteGuard::requireProjectDirectory() const {
    std::error_code ignored;
    if (!is_directory(project_.directory(), ignored))
        throw Error(project_.directory(), i18n::tr("the directory has been moved or removed"));
}

void OverwriteGuard::backUpChangedFiles(const FileSet& files, const std::filesystem::path& reportedPath,
                                        const Task& task) const {
    task.reportNotice(
        i18n::tr("Another program changed {} while the project was open. Your work is saved in its place, and "
                 "that program's version is kept as {}",
                 reportedPath.string(), backUpFiles(files, reportedPath).string()));
}

std::filesystem::path OverwriteGuard::backUpFiles(const FileSet& files,
                                                  const std::filesystem::path& reportedPath) const {
    const std::filesystem::path backupDirectory = project_.findUnusedBackupDirectory();
    const auto getBackupPath = [&](const std::filesystem::path& path) {
        return backupDirectory / path.lexically_relative(project_.dataDirectory());
    };
    files.copyTo(getBackupPath(files.directory()));
    return getBackupPath(reportedPath);
}

}  // namespace dn
