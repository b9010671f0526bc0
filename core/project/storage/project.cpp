#include "core/project/storage/project.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/relative_path.h"
#include "core/project/storage/label_locator.h"
#include "core/project/storage/project_json.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr const char* predictionFileName = "prediction.json";

fs::path validateImageName(const std::string& name) {
    fs::path path = name;
    if (path.empty() || path.is_absolute() || std::ranges::contains(path, "..")) {
        throw Error(path, i18n::tr("invalid image name; expected a relative path inside the project"));
    }
    return path;
}

ImageRecord addPrediction(ImageRecord record, std::optional<PredictionScores> scores) {
    if (scores && !isLabeled(record.status)) record.status = ImageStatus::predicted;
    record.prediction = std::move(scores);
    return record;
}

}  // namespace

Project::Project(const fs::path& directory) : directory_(fs::absolute(directory).lexically_normal()) {
    if (!directory_.has_filename()) directory_ = directory_.parent_path();
    locator_ = std::make_shared<LabelLocator>(directory_, labelsDirectory());
}

bool Project::exists(const fs::path& directory) { return mayExist(Project(directory).settingsFile()); }

fs::path Project::findUnusedBackupDirectory() const {
    for (int number = 1;; ++number) {
        fs::path directory = dataDirectory() / "replaced" / std::to_string(number);
        if (!fs::exists(directory)) return directory;
    }
}

FileSet Project::labelFiles(const std::string& name, const std::optional<ImageFingerprint>& content) const {
    validateImageName(name);
    return storedLabelFiles(locator_->findStoredName(name, content));
}

FileSet Project::storedLabelFiles(const std::string& storedName) const {
    return makeLabelFileSet(labelsDirectory() / validateImageName(storedName));
}

std::optional<ImageFingerprint> Project::computeFingerprint(const std::string& name) const {
    return locator_->fingerprints().computeFingerprint(name);
}

LabelMatches Project::matchLabels(const Task& task) const { return locator_->matchLabels(task); }

bool Project::isFormatOutdated() const {
    return exists(directory_) && readFormatVersion(settingsFile()) < projectVersion;
}

FileSet Project::predictionFiles(const std::string& name) const {
    return {dataDirectory() / "predictions" / validateImageName(name),
            {predictionFileName, classesFileName, objectsFileName}};
}

bool Project::isSettingsFileMissing() const { return !mayExist(settingsFile()) && mayExist(labelsDirectory()); }

ProjectSettings Project::readSettings() const {
    // Default settings would reassign the ids in the stored masks to other classes.
    if (isSettingsFileMissing())
        throw Error(settingsFile(), i18n::tr("the settings file is missing, although the project has labels"));
    ProjectSettings settings = exists(directory_) ? readSettingsFile(settingsFile()) : ProjectSettings();
    if (datasetLabels_ && !settings.datasetClasses) return datasetLabels_->settings;
    if (settings.model.starts_with("../")) settings.model = resolveRelativePath(settings.model, directory_).string();
    return settings;
}

void Project::writeSettings(const ProjectSettings& settings) const {
    const fs::path ignoreFile = dataDirectory() / ".gitignore";
    if (!exists(directory_)) writeAtomically(ignoreFile, ".draft/\n/predictions/\n/runs/\n");
    ProjectSettings stored = settings;
    if (fs::path(stored.model).is_absolute())
        stored.model = makeRelativePath(stored.model, directory_).generic_string();
    writeSettingsFile(settingsFile(), stored);
}

std::map<std::string, ImageRecord> Project::readRecords(const Task& task) const {
    return readRecords(matchLabels(task), task);
}

std::map<std::string, ImageRecord> Project::readRecords(const LabelMatches& matches, const Task& task) const {
    auto records = collectRecords(matches, Verification::perform, task);
    locator_->fingerprints().save();
    return records;
}

std::map<std::string, ImageRecord> Project::readUnverifiedRecords(const Task& task) const {
    return collectRecords({}, Verification::skip, task);
}

std::map<std::string, ImageRecord> Project::collectRecords(const LabelMatches& matches, Verification verification,
                                                           const Task& task) const {
    std::map<std::string, std::string> storedNames = matches.storedNameByImage;
    for (const std::string& name : listStoredNames(labelsDirectory(), statusFileName, task)) {
        if (!matches.displacedNames.contains(name) || matches.orphans.contains(name)) storedNames.emplace(name, name);
    }
    std::map<std::string, ImageRecord> records;
    for (const auto& [name, storedName] : storedNames) {
        task.throwIfStopped();
        records[name] = readLabelRecord(name, storedLabelFiles(storedName), verification);
    }
    if (datasetLabels_) {
        for (const std::string& name : datasetLabels_->readers | std::views::keys) {
            task.throwIfStopped();
            if (!records.contains(name)) records[name] = readLabelRecord(name, std::nullopt, verification);
        }
    }
    for (const std::string& name : listStoredNames(dataDirectory() / "predictions", predictionFileName, task)) {
        task.throwIfStopped();
        records[name] = addPrediction(records[name], readPredictionScores(name, verification));
    }
    return records;
}

ImageRecord Project::readRecord(const std::string& name) const {
    return addPrediction(readLabelRecord(name, labelFiles(name), Verification::perform),
                         readPredictionScores(name, Verification::perform));
}

ImageRecord Project::readLabelRecord(const std::string& name, const std::optional<FileSet>& files,
                                     Verification verification) const {
    try {
        StoredStatus stored;
        if (files) {
            files->read([&] {
                const fs::path file = files->getCommittedPath(statusFileName);
                stored = mayExist(file) ? readStatusFile(file) : StoredStatus();
            });
        }
        if (isLabeled(stored.status) || !datasetLabels_ || !datasetLabels_->readers.contains(name))
            return {.status = stored.status, .hasApprovedBoxes = !stored.approvedBoxes.empty()};
        if (datasetLabels_->isFullyApproved || verification == Verification::skip) return {ImageStatus::approved};
        return {datasetLabels_->readers.at(name)().status};
    } catch (const Error&) {
        return {ImageStatus::inProgress};
    }
}

std::optional<PredictionScores> Project::readPredictionScores(const std::string& name,
                                                              Verification verification) const {
    const FileSet files = predictionFiles(name);
    std::optional<StoredPrediction> prediction;
    try {
        files.read([&] {
            const fs::path file = files.getCommittedPath(predictionFileName);
            prediction = mayExist(file) ? std::optional(readPredictionFile(file)) : std::nullopt;
        });
    } catch (const Error&) {
        return std::nullopt;  // The next prediction replaces it.
    }
    if (!prediction || (verification == Verification::perform && !isPredictionCurrent(name, *prediction)))
        return std::nullopt;
    return prediction->scores;
}

bool Project::isPredictionCurrent(const std::string& name, const StoredPrediction& prediction) const {
    return !prediction.fingerprint || locator_->fingerprints().hasFingerprint(name, *prediction.fingerprint);
}

Annotation Project::readAnnotation(const std::string& name, LabelReadReport* report) const {
    for (;;) {
        const FileSet files = labelFiles(name);
        Annotation annotation = report != nullptr ? readLabelFiles(files, *report) : readIntactLabelFiles(files);
        if (labelFiles(name).directory() != files.directory()) continue;  // A writer renamed the directory meanwhile.
        if (isLabeled(annotation.status) || !datasetLabels_ || !datasetLabels_->readers.contains(name))
            return annotation;
        return datasetLabels_->readers.at(name)();
    }
}

void Project::writeAnnotation(const std::string& name, const Annotation& annotation, const ClassTable& classes,
                              std::optional<ImageFingerprint> content) const {
    validateImageName(name);
    if (!content) content = computeFingerprint(name);
    const std::string storedName = locator_->findStoredName(name, content);
    if (!isLabeled(annotation.status)) return storedLabelFiles(storedName).remove();
    writeLabelSnapshot(storedLabelFiles(storedName), annotation, classes, content);
    if (content) locator_->addStoredName(storedName, *content);
}

std::optional<StoredPrediction> Project::readPrediction(const std::string& name) const {
    const FileSet files = predictionFiles(name);
    std::optional<StoredPrediction> prediction;
    files.read([&] {
        prediction.reset();
        if (!mayExist(files.getCommittedPath(predictionFileName))) return;
        prediction = readPredictionFile(files.getCommittedPath(predictionFileName));
        prediction->labels = readLabelMaps(files);
    });
    if (prediction && !isPredictionCurrent(name, *prediction)) prediction.reset();
    return prediction;
}

void Project::writePrediction(const std::string& name, const StoredPrediction& prediction) const {
    predictionFiles(name).replace([&](const fs::path& stagingDirectory) {
        writeLabelMaps(stagingDirectory, prediction.labels, prediction.classes);
        const auto fingerprint = prediction.fingerprint ? prediction.fingerprint : computeFingerprint(name);
        writePredictionFile(stagingDirectory / predictionFileName,
                            {prediction.scores, prediction.classes, {}, fingerprint});
    });
}

void Project::rewriteRetiredClasses(const Task& task) const {
    ProjectSettings settings = readSettings();
    if (std::ranges::all_of(settings.retired, &RetiredClass::isRewritten)) return;
    const std::set<std::string> names = listStoredNames(labelsDirectory(), statusFileName, task);
    std::int64_t doneCount = 0;
    for (const std::string& name : names) {
        task.reportProgress(i18n::tr("Updating masks"), doneCount++, std::ssize(names));
        const FileSet files = storedLabelFiles(name);
        Annotation annotation = readIntactLabelFiles(files);
        const ClassLookupTable<bool> present = findPresentIds(annotation.layers);
        if (std::ranges::none_of(settings.retired, [&](const RetiredClass& entry) { return present[entry.info.id]; }))
            continue;
        remapClassIds(annotation.layers, settings.computeIdRemap());
        writeLabelSnapshot(files, annotation, settings.classes);
    }
    for (RetiredClass& retiredClass : settings.retired) retiredClass.isRewritten = true;
    writeSettings(settings);
}

}  // namespace dn
