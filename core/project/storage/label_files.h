#pragma once

#include "core/domain/message.h"
#include "core/project/labels/revision.h"
#include "core/project/storage/file_set.h"
#include "core/project/storage/image_identity.h"

namespace dn {

// The files of one image's labels. A snapshot has the records and the flat label maps that are derived from them; a
// file of changes may follow it. docs/reference/project-format.md has the format.

inline constexpr const char* statusFileName = "status.json";
inline constexpr const char* classesFileName = "classes.png";
inline constexpr const char* objectsFileName = "objects.png";

FileSet makeLabelFileSet(const std::filesystem::path& directory);

Labels readLabelMaps(const FileSet& files);
void writeLabelMaps(const std::filesystem::path& directory, const Labels& labels, const ClassTable& classes);

struct LabelReadReport {
    std::vector<Message> damagedRecords;
    /// False if the annotation differs from the stored records: they are followed by changes, are damaged or of an
    /// earlier format version, or another program has edited the label maps.
    bool isSnapshotCurrent = false;
};

/// The pixels of a damaged record, of an earlier format version and of another program's edits are taken from the label
/// maps.
Annotation readLabelFiles(const FileSet& files, LabelReadReport& report);

/// Like readLabelFiles, but throws Error for a damaged record.
Annotation readIntactLabelFiles(const FileSet& files);

/// Returns nullopt if there are no labels, and an empty identity if the status file is damaged.
std::optional<ImageIdentity> readStoredIdentity(const FileSet& files);

/// Changes only the status file.
void writeStoredFingerprint(const FileSet& files, const ImageFingerprint& fingerprint);

// The next two functions preserve the stored identity, except that `fingerprint` replaces the stored one if it is set.

void writeLabelSnapshot(const FileSet& files, const Annotation& annotation, const ClassTable& classes,
                        const std::optional<ImageFingerprint>& fingerprint = {});

/// Stores `revision` as its difference from `snapshot`, which must be the stored one. The label maps become stale.
void writeLabelChanges(const FileSet& files, const Revision& snapshot, const Revision& revision,
                       const std::optional<ImageFingerprint>& fingerprint = {});

/// Whether the label maps are stale.
bool hasLabelChanges(const FileSet& files);

}  // namespace dn
