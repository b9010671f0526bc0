#include "core/project/storage/save_time.h"

#include <chrono>

namespace dn {
namespace {

/// Twice the usual tick of the kernel's clock for file times.
constexpr std::chrono::nanoseconds minBackdating = std::chrono::milliseconds(8);

}  // namespace

std::optional<std::int64_t> readChangeTime(const std::filesystem::path& path) {
    struct stat status{};
    return ::lstat(path.c_str(), &status) == 0 ? std::optional(toNanoseconds(status.st_ctim)) : std::nullopt;
}

void markSaveTime(const std::filesystem::path& file) {
    std::error_code error;  // Without the mark, labels are matched by content alone.
    const auto time = std::filesystem::last_write_time(file, error);
    if (!error) std::filesystem::last_write_time(file, time - minBackdating, error);
}

std::optional<std::int64_t> readSaveTime(const std::filesystem::path& file) {
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0) return std::nullopt;
    const std::int64_t time = toNanoseconds(status.st_mtim);
    return toNanoseconds(status.st_ctim) - time >= minBackdating.count() ? std::optional(time) : std::nullopt;
}

}  // namespace dn
