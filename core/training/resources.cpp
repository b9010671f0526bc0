#include "core/training/resources.h"

#include <algorithm>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/system.h"

namespace dn {

AvailableResources AvailableResources::query(const std::filesystem::path& directory) {
    return {platform::getPhysicalMemoryBytes(), static_cast<std::int64_t>(std::filesystem::space(directory).available)};
}

std::int64_t RunSize::computeRequiredDiskBytes() const {
    // A checkpoint and its temporary copy during writing, the best weights, and the weights of two stages.
    return std::max(7 * weightBytes - savedBytes, 3 * weightBytes) + encodedBytes;
}

void requireResources(const RunSize& runSize, const AvailableResources& resources,
                      const std::filesystem::path& directory) {
    const auto toGigabytes = [](std::int64_t bytes) { return static_cast<double>(bytes) / 1e9; };
    // Weights, gradients, optimizer state and the validation copy, plus 1.5 GB for images and activations.
    const std::int64_t requiredMemory = 5 * runSize.weightBytes + 1'500'000'000;
    if (requiredMemory > resources.memoryBytes) {
        throw Error(i18n::tr("training {} requires about {:.1f} GB of memory, but this computer has {:.1f} GB",
                             runSize.architecture, toGigabytes(requiredMemory), toGigabytes(resources.memoryBytes)));
    }
    const std::int64_t requiredDisk = runSize.computeRequiredDiskBytes();
    if (requiredDisk > resources.diskBytes) {
        throw Error(directory, i18n::tr("the run requires about {:.2f} GB of disk space, but {:.2f} GB are free",
                                        toGigabytes(requiredDisk), toGigabytes(resources.diskBytes)));
    }
}

}  // namespace dn
