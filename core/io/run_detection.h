#pragma once

#include <cstdint>
#include <filesystem>
#include <initializer_list>

// Recognizes a training run's files by their content, since other programs use the same file names.
namespace dn {

/// Returns the format version of a JSON file that has one and all of `keys`; otherwise 0.
std::int64_t readFormatVersion(const std::filesystem::path& file, std::initializer_list<const char*> keys);

/// Returns the format version of the run.json in `directory`, or 0 unless the trainer wrote that file.
std::int64_t readRunStatusVersion(const std::filesystem::path& directory);

/// Whether `directory` has a run.json or a checkpoint that the trainer wrote, in any format version.
bool hasTrainerFiles(const std::filesystem::path& directory);

}  // namespace dn
