#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

namespace dn {

/// The memory and disk space that are available to a run.
struct AvailableResources {
    std::int64_t memoryBytes = 0;
    std::int64_t diskBytes = 0;

    /// Returns the installed memory and the free disk space at `directory`, which must exist.
    static AvailableResources query(const std::filesystem::path& directory);
};

/// AvailableResources::query, or a test stub.
using ResourceQuery = std::function<AvailableResources(const std::filesystem::path& directory)>;

/// The sizes that determine a run's memory and disk requirements.
struct RunSize {
    std::string architecture;
    std::int64_t weightBytes = 0;
    std::int64_t encodedBytes = 0;  ///< Size of the images that are not encoded yet.
    std::int64_t savedBytes = 0;    ///< Size of the checkpoint and best weights that are already on disk.

    /// The free disk space that the run still needs.
    std::int64_t computeRequiredDiskBytes() const;
};

/// Throws Error with the required and available amounts if a run in `directory` exceeds `resources`.
void requireResources(const RunSize& runSize, const AvailableResources& resources,
                      const std::filesystem::path& directory);

}  // namespace dn
