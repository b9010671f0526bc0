#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace dn {

/// Returns the nearest project that lists the images of the absolute path `directory`, which may be the project itself.
std::optional<std::filesystem::path> findEnclosingProject(const std::filesystem::path& directory);

/// Returns the only project beneath `directory`, if no image or annotation file lies outside that project. Stops at the
/// first such file.
std::optional<std::filesystem::path> findSoleNestedProject(const std::filesystem::path& directory);

/// Returns the relative paths of the outermost projects beneath `directory` that contain any of its relative `files`.
std::vector<std::string> findNestedProjects(const std::filesystem::path& directory,
                                            const std::vector<std::string>& files);

/// Removes the `files` that lie beneath any of `directories`. All paths are relative to one directory.
void removeFilesInDirectories(std::vector<std::string>& files, const std::vector<std::string>& directories);

}  // namespace dn
