#pragma once

#include "core/platform/output_policy.h"

namespace dn::cli {

/// Checks write access up front, so that the command fails once instead of after processing each image.
void createWritableDirectory(const std::filesystem::path& directory);

/// Throws UsageError if `policy` forbids writing any of `files`.
void checkOutputFiles(const OutputPolicy& policy, std::span<const std::filesystem::path> files);

}  // namespace dn::cli
