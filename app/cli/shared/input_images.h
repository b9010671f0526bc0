#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "app/cli/shared/batch_processor.h"

namespace dn::cli {

struct InputImage {
    std::filesystem::path file;  ///< As given on the command line.
    std::filesystem::path name;  ///< Relative to the input directory; the file name for a file input.
};

/// Returns the distinct images in the files and directories of `inputs`. An input that is missing or has no images is
/// reported as a failure to `batch`. In a directory, this program's output is skipped (core/io/own_output.h), and so
/// are the subdirectories in `excludedDirectories`, whose masks may be edited or from an earlier version.
std::vector<InputImage> findImages(const std::vector<std::string>& inputs, BatchProcessor& batch,
                                   const std::vector<std::filesystem::path>& excludedDirectories = {});

/// Returns a unique relative path for each image's mask: <stem>.png. Colliding names keep their extension, and then
/// gain parent directories until they differ.
std::vector<std::filesystem::path> assignMaskNames(const std::vector<InputImage>& images);

}  // namespace dn::cli
