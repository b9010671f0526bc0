#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/datasets/dataset_index.h"

namespace dn {

/// Presents the user's input path to the format readers as a directory of files. An archive is extracted; a single
/// annotation file appears as the only file in its directory. Exists only during openDatasetIndex.
class DatasetSource {
public:
    DatasetSource(const std::filesystem::path& inputPath, DatasetOpenOptions options, const Task& task);

    const std::filesystem::path& inputPath() const { return inputPath_; }
    const std::filesystem::path& root() const { return root_; }
    const DatasetOpenOptions& options() const { return options_; }
    const Task& task() const { return task_; }
    const std::shared_ptr<Diagnostics>& diagnostics() const { return diagnostics_; }
    const auto& temporaryDirectories() const { return temporaryDirectories_; }
    bool isSingleFile() const { return !isArchive_ && !std::filesystem::is_directory(inputPath_); }

    /// File paths relative to root(), without this program's output (core/io/own_output.h).
    const std::vector<std::string>& files();
    std::vector<std::string> findFilesWithSuffix(const std::string& lowercaseSuffix);

    /// Whether files() has left out masks that a command predicted.
    bool hasSkippedPredictions() const { return hasSkippedPredictions_; }
    static Message describeSkippedPredictions();

    /// Image paths in DatasetOpenOptions::imageDirectory, relative to that directory.
    const std::vector<std::string>& externalImages();

    /// Resolves an image referenced by an annotation. Tries `searchDirectories` in order, then a unique file of that
    /// name in the source that is in no other split, then the external images. Returns the expected path if none
    /// matches.
    std::filesystem::path findImage(const std::string& name,
                                    const std::vector<std::filesystem::path>& searchDirectories,
                                    const std::vector<std::string>& splits);

    /// Returns the unique external image that matches `name`, which may omit the extension.
    std::optional<std::filesystem::path> findExternalImage(const std::string& name);

    /// Whether a path from an annotation may be read. For an archive, it must stay inside the extracted root.
    bool canRead(const std::filesystem::path& file) const;

    /// Writes an image embedded in an annotation to a temporary file, and returns its path.
    std::filesystem::path storeEmbeddedImage(const std::string& name, std::string_view bytes);

private:
    /// Maps a file name without directory and extension to the relative paths that have it.
    using StemIndex = std::multimap<std::string, std::string>;

    void extractArchive();

    /// Predictions are labels only if there are no others, and the layout or DatasetOpenOptions::imageDirectory pairs
    /// them with an image directory.
    bool arePredictionsRequested(const std::vector<std::string>& otherFiles) const;

    std::filesystem::path inputPath_;
    std::filesystem::path root_;
    DatasetOpenOptions options_;
    Task task_;
    std::shared_ptr<Diagnostics> diagnostics_ = std::make_shared<Diagnostics>();
    std::vector<std::shared_ptr<const std::filesystem::path>> temporaryDirectories_;
    bool isArchive_ = false;
    bool hasSkippedPredictions_ = false;
    std::optional<std::vector<std::string>> files_;
    std::optional<std::vector<std::string>> externalImages_;
    StemIndex internalIndex_;
    StemIndex externalIndex_;
    std::size_t embeddedImageCount_ = 0;
};

}  // namespace dn
