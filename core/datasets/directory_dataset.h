#pragma once

#include "core/datasets/dataset_index.h"
#include "core/project/storage/project.h"

namespace dn {

/// The dataset that lies in a project's directory. It supplies the labels of the images that have no stored ones, so
/// opening it writes nothing, and only edited images are stored in the project.
struct DirectoryDataset {
    std::shared_ptr<const DatasetIndex> index;
    ClassLookupTable<ClassId> classIds{};  ///< From the dataset's class ids to the project's.
    std::shared_ptr<const DatasetLabels> labels;

    /// Adds the dataset's new classes to a copy of `settings`, which is in `labels`. Throws Error.
    static DirectoryDataset open(const Project& project, ProjectSettings settings, DatasetOpenOptions options,
                                 const Task& task);

    /// Reads the labels of an item of `index`, with the project's class ids. Throws Error.
    Annotation readAnnotation(const DatasetItem& item) const;
};

/// Returns the name of `imageFile` in `project`, or nullopt if it lies outside.
std::optional<std::string> findImageName(const Project& project, const std::filesystem::path& imageFile);

}  // namespace dn
