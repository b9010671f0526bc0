#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <optional>

namespace dn {

// Times are in nanoseconds since the epoch.

inline std::int64_t toNanoseconds(const timespec& time) {
    return time.tv_sec * std::int64_t{1'000'000'000} + time.tv_nsec;
}

/// Returns when a file or directory was last written or renamed.
std::optional<std::int64_t> readChangeTime(const std::filesystem::path& path);

/// Backdates the modification time of a file that was just written by a few clock ticks. A plain copy or a checkout has
/// equal modification and change times instead.
void markSaveTime(const std::filesystem::path& file);

/// Returns nullopt unless the file's modification time was set by markSaveTime, or preserved by a copy.
std::optional<std::int64_t> readSaveTime(const std::filesystem::path& file);

}  // namespace dn
