#pragma once

#include "core/project/storage/project.h"

namespace dn {

// These functions require the project's lock, and throw Error.

/// Calls `write`, which changes the label directory of the image `name`, or renames directories if `name` is empty. It
/// may skip the call for an image that its owner has written.
using MaintenanceWriter = std::function<void(const std::string& name, const std::function<void()>& write)>;

/// Renames label directories after their images, adds missing fingerprints, and merges leftover files of changes into
/// snapshots. It skips damaged labels, and can be interrupted at any point. The settings file must be current.
void maintainProject(const Project& project, const Task& task, const MaintenanceWriter& writer);

/// Returns the size of the image that the labels `storedName` were made for.
Size readLabeledSize(const Project& project, const std::string& storedName);

/// Gives orphaned labels to `imageName`, which must have their size and no stored labels.
void relinkOrphan(const Project& project, const std::string& storedName, const std::string& imageName);

/// Moves orphaned labels to a backup directory, and returns their new location.
std::filesystem::path dropOrphan(const Project& project, const std::string& storedName);

}  // namespace dn
