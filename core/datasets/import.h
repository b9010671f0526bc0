#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "core/datasets/dataset_index.h"
#include "core/project/storage/project.h"

namespace dn {

/// The changes that an import would make to a project. Creating a plan does not modify the project.
struct ImportPlan {
    enum class Target : std::uint8_t {
        newImage,           ///< The image is copied into the project directory.
        unlabeled,          ///< The project has the image, without labels.
        labeled,            ///< The project has the image, with user labels.
        newUnlabeledImage,  ///< The source lists the image without labels, and it is copied into the project directory.
    };

    struct Row {
        std::size_t itemIndex = 0;  ///< Index into `source.items`.
        std::string name;           ///< Image name in the project.
        Target target = Target::newImage;
    };

    DatasetIndex source;
    std::vector<Row> rows;
    std::vector<std::string> newClasses;
    std::map<std::string, ImageOrigin> unlabeledOrigins;  ///< Of the images that the source lists without labels.

    int countRows(Target target) const;
};

/// The contents of a source that stores objects as records.
struct ImportPreview {
    std::size_t objectCount = 0;
    std::size_t objectWithoutMaskCount = 0;  ///< Boxes, polylines and points.
    std::size_t tagCount = 0;  ///< Image tags and shapes without a label, which are stored but not displayed.
};

struct ImportReport {
    int importedCount = 0;
    int preservedCount = 0;  ///< Number of images whose existing labels were kept.
    bool cancelled = false;
    std::string storageError;  ///< The message of the StorageError that stopped the import, if any.
};

/// Matches each source image to a project image by name and pixel content, and each class by name. Throws Error.
/// Corrupt and missing images are reported in the source's diagnostics.
ImportPlan planImport(const Project& project, const std::filesystem::path& source, const Task& task);

/// Reads every record that applyImport would store, so that malformed ones appear in the source's diagnostics before
/// the import. Returns nullopt for a raster format.
std::optional<ImportPreview> previewImport(const ImportPlan& plan, const Task& task);

/// Stores the labels one image at a time; completed images remain after cancellation. An image is approved, unless it
/// has only objects without a mask. Existing user labels are replaced only if `replaceExistingLabels` is set. The
/// caller must hold the project lock.
ImportReport applyImport(const Project& project, const ImportPlan& plan, bool replaceExistingLabels, const Task& task);

}  // namespace dn
