#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/datasets/diagnostics.h"
#include "core/datasets/source_catalog.h"
#include "core/domain/dataset.h"
#include "core/domain/task.h"
#include "core/project/labels/attributes.h"

namespace dn {

struct LabelLayers;

/// One image of a dataset.
struct DatasetItem {
    /// Relative path with extension, as stored in the source. Pass it through sanitizeRelativePath before writing to
    /// it.
    std::string name;
    std::filesystem::path imageFile;
    std::vector<std::string> splits;  ///< The splits that contain this image, smallest first.

    /// Loads the labels for an image of the given size. Thread-safe; throws Error. Empty for an unlabeled image.
    std::function<Labels(Size)> loadLabels;

    /// Like `loadLabels`, for sources that store objects as records; see item_layers.h. Empty for raster formats.
    std::function<LabelLayers(Size)> loadLayers;

    /// Set if the image comes from a dataset of objects, directly or through a project.
    std::optional<ImageOrigin> origin;
};

/// The classes and images of a dataset in any format. Pixels and labels are loaded on demand.
struct DatasetIndex {
    Message formatTitle;  ///< Display name of the detected format.
    ClassTable classes;
    std::vector<DatasetItem> items;
    std::shared_ptr<Diagnostics> diagnostics = std::make_shared<Diagnostics>();

    /// The requested options; unset ones come from the project, if the source is one. `intensity` may remain unset.
    DecodeOptions decodeOptions;

    /// True if the reader already lists each TIFF page as an item, so no further pages must be added.
    bool listsAllPages = false;
    bool hasFinalSplits = false;  ///< True if no further splits must be derived from the items' paths.

    std::map<ClassId, std::vector<AttributeDefinition>> attributes;  ///< As in ProjectSettings.
    bool allowsOverlap = false;
    std::vector<SourceFile> sourceFiles;

    /// The directories that were searched for data. An export inside one is marked, so that it is not found there.
    std::vector<std::filesystem::path> sourceDirectories;

    /// Keeps the temporary directories of extracted and embedded images alive.
    std::vector<std::shared_ptr<const std::filesystem::path>> temporaryDirectories;
};

struct DatasetOpenOptions {
    /// Directory to search for images that the source references but does not contain. May be empty.
    std::filesystem::path imageDirectory;

    /// For a project source, use the stored prediction of each unlabeled image as its labels.
    bool includePredictions = false;

    /// Unset options come from the project, if the source is one.
    DecodeOptions decodeOptions;

    /// Reads the other annotation files in a project's directory, rather than the project.
    bool ignoresProjects = false;

    /// If set, it receives the messages instead of a new object.
    std::shared_ptr<Diagnostics> diagnostics;
};

/// Detects the format of a directory, zip archive or annotation file and indexes it. Throws Error if nothing is
/// readable.
DatasetIndex openDatasetIndex(const std::filesystem::path& source, const DatasetOpenOptions& options, const Task& task);

std::vector<std::string> collectSplitNames(const DatasetIndex& datasetIndex);

/// Removes the items outside `split`. Throws Error, listing the available splits, if `split` does not exist.
void filterBySplit(DatasetIndex& datasetIndex, const std::string& split);

/// Throws Error, naming `annotationPath`, if `declaredSize` differs from `actualSize`.
void requireSameSize(const std::filesystem::path& annotationPath, const Message& imageName, Size declaredSize,
                     Size actualSize);

}  // namespace dn
