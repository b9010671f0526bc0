#include "core/project/storage/maintenance.h"

#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"
#include "core/project/storage/label_locator.h"

namespace dn {
namespace {

void maintainLabels(const Project& project, const std::string& name, const ClassTable& classes,
                    const MaintenanceWriter& writer) {
    const FileSet files = project.storedLabelFiles(name);
    const std::optional<ImageIdentity> identity = readStoredIdentity(files);
    if (!identity) return;
    const auto fingerprint = identity->fingerprint ? std::nullopt : project.computeFingerprint(name);
    if (!fingerprint && !hasLabelChanges(files)) return;
    writer(name, [&] {
        if (!files.mayContain(statusFileName)) return;
        if (fingerprint) writeStoredFingerprint(files, *fingerprint);
        if (hasLabelChanges(files)) writeLabelSnapshot(files, readIntactLabelFiles(files), classes);
    });
}

void requireOrphan(const Project& project, const std::string& storedName) {
    if (project.matchLabels({}).orphans.contains(storedName)) return;
    throw Error(project.storedLabelFiles(storedName).directory(),
                i18n::tr("these labels are no longer orphaned; reload the project"));
}

}  // namespace

void maintainProject(const Project& project, const Task& task, const MaintenanceWriter& writer) {
    if (!project.matchLabels(task).storedNameByImage.empty())
        writer({}, [&] { project.locator().moveLabelsToImages(task); });
    const ClassTable classes = project.readSettings().classes;
    const std::set<std::string> names = listStoredNames(project.labelsDirectory(), statusFileName, task);
    std::int64_t doneCount = 0;
    for (const std::string& name : names) {
        task.reportProgress(i18n::tr("Updating the project"), doneCount++, std::ssize(names));
        try {
            maintainLabels(project, name, classes, writer);
        } catch (const StorageError&) {
            throw;
        } catch (const Error&) {
            continue;  // Opening the image reports the damage.
        }
    }
    project.locator().fingerprints().save();
}

Size readLabeledSize(const Project& project, const std::string& storedName) {
    return readImageSize(project.storedLabelFiles(storedName).getCommittedPath(classesFileName));
}

void relinkOrphan(const Project& project, const std::string& storedName, const std::string& imageName) {
    requireOrphan(project, storedName);
    const std::filesystem::path file = project.imageFile(imageName);
    const Size imageSize = readImageSize(file);
    if (const Size labeledSize = readLabeledSize(project, storedName); labeledSize != imageSize) {
        throw Error(file, i18n::tr("the labels are {} x {} pixels, but the image is {} x {}", labeledSize.width,
                                   labeledSize.height, imageSize.width, imageSize.height));
    }
    const std::optional<ImageFingerprint> fingerprint = project.computeFingerprint(imageName);
    if (!fingerprint) throw Error(file, i18n::tr("no such file or directory"));
    const std::string destination = project.locator().findStoredName(imageName, fingerprint);
    if (project.storedLabelFiles(destination).mayContain(statusFileName))
        throw Error(file, i18n::tr("the image already has labels"));
    if (project.isFormatOutdated()) project.writeSettings(project.readSettings());
    writeStoredFingerprint(project.storedLabelFiles(storedName), *fingerprint);
    project.locator().moveLabels(storedName, destination);
    project.locator().moveLabelsToImages({});
}

std::filesystem::path dropOrphan(const Project& project, const std::string& storedName) {
    requireOrphan(project, storedName);
    const std::filesystem::path destination = project.findUnusedBackupDirectory() / "labels" / storedName;
    moveDurably(project.storedLabelFiles(storedName).directory(), destination);
    return destination;
}

}  // namespace dn
