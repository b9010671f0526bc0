#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "core/domain/raster.h"

namespace dn {

/// The dataset-level fields of one annotation file, which an export to the same format writes again.
struct SourceFile {
    std::string key;                          ///< Identifies the file in the fields of its images.
    std::string format;                       ///< DatasetFormat::name.
    std::string fields;                       ///< JSON that only the reader and the writer of that format interpret.
    std::map<std::string, ClassId> classIds;  ///< By the file's own category id or label.
};

/// How a dataset of objects listed an image.
struct ImageOrigin {
    std::string format;
    std::string name;   ///< Sanitized, and relative to the split's directory.
    std::string split;  ///< May be empty.
    /// For an image that was listed without labels, the text that LabelLayers::source would have had.
    std::string unlabeledFields;
};

/// The dataset-level fields of all imports into a project.
struct SourceCatalog {
    std::vector<SourceFile> files;               ///< In the order of import.
    std::map<std::string, ImageOrigin> origins;  ///< By the image's name in the project.
};

/// Both take the project's data directory, and throw Error. A project without the file has an empty catalog.
SourceCatalog readSourceCatalog(const std::filesystem::path& dataDirectory);
void writeSourceCatalog(const std::filesystem::path& dataDirectory, const SourceCatalog& catalog);

}  // namespace dn
