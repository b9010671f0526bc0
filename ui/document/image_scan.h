#pragma once

#include "core/datasets/directory_dataset.h"
#include "ui/document/image_list_model.h"
#include "ui/document/open_request.h"

namespace dn::ui {

/// The result of scanning a project's directory on a worker thread.
struct ImageScan {
    std::vector<std::string> imageFiles;      ///< Without a dataset's masks, and without the images of nested projects.
    std::vector<std::string> nestedProjects;  ///< Relative paths.
    std::optional<DirectoryDataset> dataset;
    QString datasetError;  ///< Why the dataset that the directory seems to hold cannot be read.
    ImageIndex index;
    IntensityRanges measuredIntensity;
    bool hasAllPages = true;

    /// Counting pages opens every TIFF, so it is deferred for a large directory whose sampled files are all
    /// single-page.
    static ImageScan scan(const OpenRequest& request, const ProjectSettings& settings,
                          const std::string& initialImageName, const Task& task);
};

}  // namespace dn::ui
