#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace dn {

// Cheap tests of what a directory holds. `files` is the result of listDataFiles for it.

/// Whether `name` is a conventional name of a directory of images, or that of a split.
bool isImageDirectoryName(const std::string& name);

/// Whether openDatasetIndex is worth trying. Reads only a sample of the files.
bool mayHoldDataset(const std::filesystem::path& directory, const std::vector<std::string>& files);

/// Like mayHoldDataset, but lists no subdirectory.
bool hasDatasetMarkers(const std::filesystem::path& directory);

/// Returns the files that are masks by their paths.
std::set<std::string> listMaskFiles(const std::vector<std::string>& files);

/// If `directory` is the image directory of a dataset, such as images/train, returns the dataset's directory.
std::optional<std::filesystem::path> findDatasetRoot(const std::filesystem::path& directory);

/// Returns the project that contains the absolute path `directory`, unless `directory` is a separate dataset.
std::optional<std::filesystem::path> findOwningProject(const std::filesystem::path& directory);

}  // namespace dn
