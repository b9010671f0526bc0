#include "core/project/storage/label_files.h"

#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/platform/digest.h"
#include "core/platform/files.h"
#include "core/project/editing/region.h"
#include "core/project/labels/fill.h"
#include "core/project/storage/project_json.h"
#include "core/project/storage/record_file.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr const char* recordsFileName = "objects.jsonl";
constexpr const char* changesFileName = "changes.jsonl";

/// Version 2 stores polylines in the status file, and keeps them after their object is gone and its index is reused.
void attachPolylines(LabelLayers& layers, const std::vector<std::pair<ObjectId, Geometry>>& lines) {
    for (const auto& [index, line] : lines) {
        const ObjectPtr object = layers.objects.findByIndex(index);
        const Region lineRegion = rasterizePath(line.parts.front(), line.width, layers.size());
        if (!object || intersectRegions(object->region, lineRegion).empty()) continue;
        ObjectRecord polyline = *object;
        polyline.setGeometry(line, object->region, Author::person);
        LabelChange change;
        change.replaceObject(object, std::move(polyline));
        change.apply(layers);
    }
}

LabelLayers readRecordFiles(const FileSet& files, LabelReadReport& report) {
    const fs::path classesFile = files.getCommittedPath(classesFileName);
    LabelLayers layers = makeUnpaintedLayers(readImageSize(classesFile));
    const LabelMapInfo header = applyRecordFile(files.getCommittedPath(recordsFileName), layers, report.damagedRecords);
    const bool wereLabelMapsEdited =
        !header.classesDigest.empty() &&
        (header.classesDigest != computeFileDigest(classesFile) ||
         header.objectsDigest != computeFileDigest(files.getCommittedPath(objectsFileName)));
    const bool matchesLabelMaps =
        report.damagedRecords.empty() && !header.classesDigest.empty() && !wereLabelMapsEdited;
    const Labels stored = matchesLabelMaps ? Labels{} : readLabelMaps(files);
    const Labels derived = matchesLabelMaps ? Labels{} : flattenLayers(layers, header.background);
    const bool hasChanges = hasLabelChanges(files);
    if (hasChanges) applyRecordFile(files.getCommittedPath(changesFileName), layers, report.damagedRecords);
    if (!matchesLabelMaps)
        applyLabelMaps(layers, derived, stored, wereLabelMapsEdited ? CoveredPixels::remove : CoveredPixels::keep);
    report.isSnapshotCurrent = matchesLabelMaps && !hasChanges;
    return layers;
}

ImageIdentity makeUpdatedIdentity(const FileSet& files, const std::optional<ImageFingerprint>& fingerprint) {
    ImageIdentity identity = readStoredIdentity(files).value_or(ImageIdentity());
    if (fingerprint) identity.fingerprint = fingerprint;
    return identity;
}

}  // namespace

FileSet makeLabelFileSet(const fs::path& directory) {
    return {directory, {statusFileName, recordsFileName, changesFileName, classesFileName, objectsFileName}};
}

Labels readLabelMaps(const FileSet& files) {
    Labels labels{readLabelMap(files.getCommittedPath(classesFileName)),
                  readObjectMap(files.getCommittedPath(objectsFileName))};
    if (labels.objects.size() != labels.classes.size()) {
        throw Error(files.getCommittedPath(objectsFileName),
                    i18n::tr("the image size differs from that of {}", classesFileName));
    }
    return labels;
}

void writeLabelMaps(const fs::path& directory, const Labels& labels, const ClassTable& classes) {
    writeLabelMap(directory / classesFileName, labels.classes, classes);
    if (labels.objects.empty()) {
        writeObjectMap(directory / objectsFileName, ObjectMap(labels.classes.size()));
    } else {
        writeObjectMap(directory / objectsFileName, labels.objects);
    }
}

Annotation readLabelFiles(const FileSet& files, LabelReadReport& report) {
    Annotation annotation;
    files.read([&] {
        report = {};
        annotation = {};
        if (!files.mayContain(statusFileName)) return;
        const StoredStatus stored = readStatusFile(files.getCommittedPath(statusFileName));
        annotation = {stored.status, {}, stored.approvedBoxes};
        if (files.mayContain(recordsFileName)) {
            annotation.layers = readRecordFiles(files, report);
        } else {
            annotation.layers = makeLabelLayers(readLabelMaps(files));
            attachPolylines(annotation.layers, stored.lines);
        }
    });
    return annotation;
}

Annotation readIntactLabelFiles(const FileSet& files) {
    LabelReadReport report;
    Annotation annotation = readLabelFiles(files, report);
    if (!report.damagedRecords.empty()) throw Error(report.damagedRecords.front());
    return annotation;
}

std::optional<ImageIdentity> readStoredIdentity(const FileSet& files) {
    std::optional<ImageIdentity> identity;
    const auto readIdentity = [&] { identity = readStatusFile(files.getCommittedPath(statusFileName)).identity; };
    try {
        if (mayExist(files.directory())) readIdentity();  // FileSet::read would cost more than reading this file.
        return identity;
    } catch (const Error&) {
        identity.reset();
    }
    try {
        files.read([&] { files.mayContain(statusFileName) ? readIdentity() : identity.reset(); });
    } catch (const Error&) {
        identity.emplace();
    }
    return identity;
}

void writeStoredFingerprint(const FileSet& files, const ImageFingerprint& fingerprint) {
    files.replace([&](const fs::path& directory) {
        copyStatusFile(files.getCommittedPath(statusFileName), directory / statusFileName,
                       makeUpdatedIdentity(files, fingerprint));
    });
}

void writeLabelSnapshot(const FileSet& files, const Annotation& annotation, const ClassTable& classes,
                        const std::optional<ImageFingerprint>& fingerprint) {
    const bool hadChanges = files.mayContain(changesFileName);
    files.replace([&](const fs::path& directory) {
        const auto background = findBackgroundId(classes);
        writeLabelMaps(directory, flattenLayers(annotation.layers, background), classes);
        writeRecordFile(directory / recordsFileName, annotation.layers,
                        {computeFileDigest(directory / classesFileName), computeFileDigest(directory / objectsFileName),
                         background});
        writeStatusFile(directory / statusFileName,
                        {annotation.status, annotation.approvedBoxes, makeUpdatedIdentity(files, fingerprint)});
        // A transaction can replace a file but not remove it.
        if (hadChanges) writeAtomically(directory / changesFileName, "");
    });
    std::error_code ignored;
    if (hadChanges) fs::remove(files.directory() / changesFileName, ignored);
}

void writeLabelChanges(const FileSet& files, const Revision& snapshot, const Revision& revision,
                       const std::optional<ImageFingerprint>& fingerprint) {
    files.replace([&](const fs::path& directory) {
        writeChangeFile(directory / changesFileName, computeChangeBetween(snapshot, revision), revision.size(),
                        revision.nextObjectId);
        writeStatusFile(directory / statusFileName,
                        {revision.status, revision.approvedBoxes, makeUpdatedIdentity(files, fingerprint)});
    });
}

bool hasLabelChanges(const FileSet& files) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(files.getCommittedPath(changesFileName), error);
    return error ? files.mayContain(changesFileName) : size > 0;
}

}  // namespace dn
