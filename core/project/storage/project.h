#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/domain/dataset.h"
#include "core/domain/task.h"
#include "core/project/storage/label_files.h"
#include "core/project/storage/label_matching.h"
#include "core/project/storage/project_settings.h"

namespace dn {

class LabelLocator;

struct PredictionScores {
    std::string model;        ///< The model that made the prediction.
    double uncertainty = 0;   ///< In [0, 1].
    double disagreement = 0;  ///< In [0, 1]: how confidently the model contradicts the user's labels.
    Box region;               ///< The region to review first; may be empty.
};

/// A model's prediction for one image. It is stored separately from the user's labels and is never edited.
struct StoredPrediction {
    PredictionScores scores;
    ClassTable classes;                           ///< The model's classes, which the ids in `labels` refer to.
    Labels labels;                                ///< The size of the image; `objects` may be empty.
    std::optional<ImageFingerprint> fingerprint;  ///< Of the predicted image; writePrediction sets a missing one.
};

struct ImageRecord {
    ImageStatus status = ImageStatus::untouched;
    std::optional<PredictionScores> prediction;
    bool hasApprovedBoxes = false;
};

/// The labels of a dataset that lies in a project's directory. They are read from its own files.
struct DatasetLabels {
    ProjectSettings settings;  ///< The project's settings, with the dataset's classes.
    std::map<std::string, std::function<Annotation()>>
        readers;                  ///< By image name. They return the project's class ids.
    bool isFullyApproved = true;  ///< If false, an image's status is known only by reading its labels.
};

/// A directory of images, with the labels in its `.deconvnet` subdirectory. An image's name is its relative path, with
/// extension and '/' separators, as listImages returns it. Labels are found by the image's content; see
/// label_matching.h. This class is a handle that is cheap to copy, and constructing it writes nothing. Copies share a
/// cache of fingerprints. Every write is atomic, so any thread or process may read at any time; writing labels or
/// settings requires a DirectoryLock. Failures throw Error.
class Project {
public:
    explicit Project(const std::filesystem::path& directory);

    /// Whether `directory` has a settings file.
    static bool exists(const std::filesystem::path& directory);

    const std::filesystem::path& directory() const { return directory_; }
    std::filesystem::path dataDirectory() const { return directory_ / ".deconvnet"; }
    std::filesystem::path runsDirectory() const { return dataDirectory() / "runs"; }
    std::filesystem::path imageFile(const std::string& name) const { return directory_ / name; }
    std::filesystem::path settingsFile() const { return dataDirectory() / "project.json"; }
    FileSet settingsFiles() const { return {dataDirectory(), {settingsFile().filename().string()}}; }
    std::filesystem::path labelsDirectory() const { return dataDirectory() / "labels"; }
    std::filesystem::path findUnusedBackupDirectory() const;

    /// The files that hold, or would hold, the labels of an image. `content` defaults to the fingerprint of its file.
    FileSet labelFiles(const std::string& name, const std::optional<ImageFingerprint>& content = {}) const;
    FileSet storedLabelFiles(const std::string& storedName) const;

    /// Returns nullopt if the image is missing or unreadable.
    std::optional<ImageFingerprint> computeFingerprint(const std::string& name) const;
    LabelMatches matchLabels(const Task& task) const;
    LabelLocator& locator() const { return *locator_; }

    /// An image without stored labels has those of the dataset. May be null.
    const std::shared_ptr<const DatasetLabels>& datasetLabels() const { return datasetLabels_; }
    void setDatasetLabels(std::shared_ptr<const DatasetLabels> labels) { datasetLabels_ = std::move(labels); }

    /// Whether the settings file has an earlier format version.
    bool isFormatOutdated() const;

    /// Whether labels exist but the settings file that defines their classes is missing.
    bool isSettingsFileMissing() const;

    /// Returns the default settings if none are stored. Write the settings before any labels that use their classes.
    ProjectSettings readSettings() const;
    void writeSettings(const ProjectSettings& settings) const;

    /// Returns the records of the images that have labels or a prediction; all others are untouched. Reads no masks. An
    /// image with a corrupt status file counts as in progress, so that opening it reports the error.
    std::map<std::string, ImageRecord> readRecords(const Task& task) const;
    std::map<std::string, ImageRecord> readRecords(const LabelMatches& matches, const Task& task) const;
    ImageRecord readRecord(const std::string& name) const;

    /// Like readRecords, but hashes no image, and so assumes that none was renamed or changed.
    std::map<std::string, ImageRecord> readUnverifiedRecords(const Task& task) const;

    /// Skips damaged records and lists them in `report`. Without a report, they throw Error.
    Annotation readAnnotation(const std::string& name, LabelReadReport* report = nullptr) const;

    /// An unlabeled annotation removes the stored one. `classes` supplies the palette. `content` is the fingerprint of
    /// the image that was labeled, by default that of its file.
    void writeAnnotation(const std::string& name, const Annotation& annotation, const ClassTable& classes,
                         std::optional<ImageFingerprint> content = {}) const;

    /// Returns nullopt too if the prediction was made for other content.
    std::optional<StoredPrediction> readPrediction(const std::string& name) const;
    void writePrediction(const std::string& name, const StoredPrediction& prediction) const;

    /// Replaces retired class ids in the stored masks, so that other programs that read the masks see current ids.
    void rewriteRetiredClasses(const Task& task) const;

private:
    enum class Verification : std::uint8_t { skip, perform };

    FileSet predictionFiles(const std::string& name) const;
    bool isPredictionCurrent(const std::string& name, const StoredPrediction& prediction) const;
    std::map<std::string, ImageRecord> collectRecords(const LabelMatches& matches, Verification verification,
                                                      const Task& task) const;
    std::optional<PredictionScores> readPredictionScores(const std::string& name, Verification verification) const;
    ImageRecord readLabelRecord(const std::string& name, const std::optional<FileSet>& files,
                                Verification verification) const;

    std::filesystem::path directory_;
    std::shared_ptr<LabelLocator> locator_;
    std::shared_ptr<const DatasetLabels> datasetLabels_;
};

}  // namespace dn
