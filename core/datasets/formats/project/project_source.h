#pragma once

#include "core/datasets/dataset_source.h"
#include "core/datasets/directory_dataset.h"

namespace dn {

/// The project that a dataset source refers to: the source itself, a project that contains it, or the only one in it.
class ProjectSource {
public:
    /// Throws Error if the source contains several projects and no dataset.
    static std::optional<ProjectSource> find(DatasetSource& source);

    const Project& project() const { return project_; }
    const ProjectSettings& settings() const { return settings_; }

    /// Returns the records of the images in the source. Orphaned labels are left out, and named in a note.
    std::map<std::string, ImageRecord> readRecords() const;

    /// Assigns the splits. Adds the names, the fields and the remaining images of the project's DirectoryDataset.
    void completeIndex(DatasetIndex& datasetIndex) const;

private:
    ProjectSource(DatasetSource& source, const std::filesystem::path& directory);

    void mergeDataset(const DirectoryDataset& dataset, DatasetIndex& datasetIndex) const;

    DatasetSource* source_;
    Project project_;
    ProjectSettings settings_;
    std::string namePrefix_;  ///< Empty unless the source is a subdirectory of the project.
    std::optional<DirectoryDataset> dataset_;
};

}  // namespace dn
