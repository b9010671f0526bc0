#include "core/training/disk_guard.h"

namespace dn {
namespace {

/// Returns 0 for a missing file.
std::int64_t getFileSize(const std::filesystem::path& file) {
    std::error_code error;
    const auto size = std::filesystem::file_size(file, error);
    return error ? 0 : static_cast<std::int64_t>(size);
}

}  // namespace

DiskGuard::DiskGuard(RunDirectory run, const Network& network, const TrainingSet& trainingSet, const Recipe& recipe,
                     ResourceQuery queryResources)
    : run_(std::move(run)), queryResources_(std::move(queryResources)), architecture_(network.metadata().architecture) {
    for (const Tensor& parameter : network.parameters()) weightBytes_ += static_cast<std::int64_t>(parameter.nbytes());
    for (const std::int64_t bytes : trainingSet.estimateEncodedBytes(recipe)) {
        totalImageBytes_ += bytes;
        maxImageBytes_ = std::max(maxImageBytes_, bytes);
    }
}

RunSize DiskGuard::getRunSize(std::int64_t encodedBytes) const {
    return {architecture_, weightBytes_, encodedBytes,
            getFileSize(run_.checkpointFile()) + getFileSize(run_.bestModelFile())};
}

void DiskGuard::requireSpaceForAllImages() const {
    std::int64_t remainingBytes = totalImageBytes_;
    std::error_code ignoredError;
    for (const auto& entry : std::filesystem::directory_iterator(run_.featuresDirectory(), ignoredError))
        remainingBytes -= getFileSize(entry.path());
    requireResources(getRunSize(std::max(remainingBytes, maxImageBytes_)), queryResources_(run_.root), run_.root);
}

void DiskGuard::requireSpaceForNextImage() const {
    requireResources(getRunSize(maxImageBytes_), queryResources_(run_.root), run_.root);
}

bool DiskGuard::hasSpaceForNextImage() const {
    return getRunSize(maxImageBytes_).computeRequiredDiskBytes() <= queryResources_(run_.root).diskBytes;
}

Task DiskGuard::wrapTask(const Task& task) const {
    const auto onProgress = [this, task](const Message& activity, std::int64_t done, std::int64_t total) {
        task.reportProgress(activity, done, total);
        requireSpaceForNextImage();
    };
    return {task.stop, onProgress, task.onNotice};
}

}  // namespace dn
