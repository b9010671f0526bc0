#include "core/platform/hub/download.h"

#include <QLockFile>

#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/platform/hub/file_chunks.h"
#include "core/platform/hub/hub_cache.h"
#include "core/platform/hub/transfer.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"

namespace dn {
namespace {

/// Throws Error if something else has the name `target`, so that it is never replaced.
/// Only verified downloads get that name, so the size is enough to detect a bad manual copy.
bool isCached(const HubFile& file, const std::filesystem::path& target) {
    std::error_code error;
    if (!exists(symlink_status(target, error))) return false;
    const auto bytes = static_cast<std::int64_t>(file_size(target, error));
    if (error) throw Error(target, i18n::tr("cannot be read: {}", error.message()));
    if (bytes == file.bytes) return true;
    throw Error(target, i18n::tr("has {} bytes, but {} of {} has {}. Move or delete it to download that file.", bytes,
                                 file.path, file.repository, file.bytes));
}

void downloadAndVerify(const HubFile& file, const std::filesystem::path& target, const RetryPolicy& policy,
                       const Task& task) {
    const HubConfig config = readHubConfig();
    const auto createError = [&](const Message& cause) {
        return ModelUnavailable(
            i18n::tr("Could not download {}: {}. Fetch {} ({:.0f} MB, SHA-256 {}) and save it as {}", file.name, cause,
                     formatDisplayUrl(file, config), file.bytes / 1e6, file.sha256, target.string()));
    };

    PartialFile partial(std::filesystem::path(target).concat(".part"));
    // A copy, not a link, so that the model survives when the hub's cache is pruned.
    if (const auto cached = findInHubCache(config.cacheDirectory, file, task)) {
        partial.clear();
        readChunks(*cached, i18n::tr("Copying {} from the Hugging Face cache", file.name), task,
                   [&](std::string_view chunk) { partial.append(chunk); });
    }
    while (true) {
        const bool isResumed = partial.size() > 0;
        if (const auto result = transferRemainingBytes(file, partial, config, policy, task); !result)
            throw createError(result.error());
        if (matchesChecksum(partial.path(), file, task)) break;
        partial.clear();
        if (!isResumed) throw createError(i18n::tr("the downloaded file has the wrong checksum"));
        task.reportNotice(i18n::tr("Discarded {}, which had the wrong checksum", partial.path().string()));
    }

    // The user may have saved a file under this name meanwhile, so check last, after the slow sync.
    partial.sync();
    if (isCached(file, target)) {
        partial.clear();
    } else {
        partial.commit(target);
    }
}

}  // namespace

const std::vector<HubFile>& getPretrainedFiles() {
    static const std::vector<HubFile> files = {
        {"dinov2-small", "facebook/dinov2-small", "ed25f3a31f01632728cabb09d1542f84ab7b0056", "model.safetensors",
         "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1", 88'249'960},
        {"dinov2-base", "facebook/dinov2-base", "f9e44c814b77203eaa57a6bdbbd535f21ede1415", "model.safetensors",
         "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841", 346'345'912},
        {"sam2.1-hiera-tiny", "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5",
         "model.safetensors", "48c14467e5cf9e51870511feb72c89688e82dd74523142c0538b663e193ac2a7", 155'908'064},
        {"vgg16", "timm/vgg16.tv_in1k", "b8d8aa2dd860af9233c8c67385a8097fd6c35d3f", "model.safetensors",
         "57b026918159a6bf9faf8405c3a551903768e7138989d9c6224a14227203fad8", 553'432'986},
    };
    return files;
}

const HubFile& getPretrainedFile(const std::string& name) {
    std::vector<std::string> names;
    for (const HubFile& file : getPretrainedFiles()) {
        if (file.name == name) return file;
        names.push_back(file.name);
    }
    throw Error(i18n::tr("Unknown pretrained encoder '{}'; available encoders: {}.", name, join(names, ", ")));
}

std::filesystem::path getHubFilePath(const HubFile& file) {
    const std::string name = file.name + ".safetensors";
    return exists(getBundledModelsDirectory() / name) ? getBundledModelsDirectory() / name
                                                      : getUserModelsDirectory() / name;
}

std::filesystem::path fetchHubFile(const HubFile& file, const Task& task, const RetryPolicy& policy) {
    std::filesystem::path target = getHubFilePath(file);
    if (isCached(file, target)) return target;

    std::error_code error;
    std::filesystem::create_directories(target.parent_path(), error);
    if (error) throw Error(target.parent_path(), error.message());

    // The GUI and a training process may request the file concurrently. The stale time releases a lock whose owner
    // cannot be checked, such as a terminated container; Qt never takes a lock held by a live process.
    QLockFile lock(toQString(target) + ".lock");
    lock.setStaleLockTime(std::chrono::seconds(10));
    while (!lock.tryLock(200)) {
        if (lock.error() != QLockFile::LockFailedError) throw Error(target.parent_path(), i18n::tr("is not writable"));
        task.reportProgress(i18n::tr("Waiting for another download of {}", file.name), 0, 0);
    }
    if (!isCached(file, target)) downloadAndVerify(file, target, policy, task);
    return target;
}

}  // namespace dn
