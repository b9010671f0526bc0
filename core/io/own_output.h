#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

// Keeps this program's output out of its input. `files` are paths relative to `directory`, as listFiles returns them.
namespace dn {

enum class OutputSearch : std::uint8_t {
    exhaustive,
    /// Of many thousand PNG files, opens a sample, and all in each directory where the sample has an output.
    sampled
};

/// Removes the files of training runs, and of exports that markExportAsCopy has marked.
void removeOutputDirectories(const std::filesystem::path& directory, std::vector<std::string>& files);

/// Removes the PNG files that are unmodified since a command wrote them, and returns them.
std::vector<std::string> extractOutputMasks(const std::filesystem::path& directory, std::vector<std::string>& files,
                                            OutputSearch search = OutputSearch::exhaustive);

/// Returns `files` without both kinds of output.
std::vector<std::string> removeOwnOutput(const std::filesystem::path& directory, std::vector<std::string> files,
                                         OutputSearch search = OutputSearch::exhaustive);

/// Like listFiles, without this program's output.
std::vector<std::string> listDataFiles(const std::filesystem::path& directory,
                                       OutputSearch search = OutputSearch::exhaustive);

/// Like listImages, without this program's output.
std::vector<std::filesystem::path> listDataImages(const std::filesystem::path& directory);

/// Records in `exportDirectory` that it duplicates the data around it. `originalImage` is one of those images, relative
/// to the export's final location. The mark has no effect once that path no longer leads to an image.
void markExportAsCopy(const std::filesystem::path& exportDirectory, const std::filesystem::path& originalImage);

}  // namespace dn
