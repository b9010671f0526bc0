#include "core/project/storage/fingerprint_cache.h"

#include <sys/stat.h>

#include <chrono>
#include <format>
#include <fstream>

#include "core/domain/error.h"
#include "core/io/pages.h"
#include "core/platform/digest.h"
#include "core/platform/files.h"
#include "core/platform/locations.h"
#include "core/project/storage/save_time.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// A second write within one tick of the file system's clock would not change the signature.
bool wasJustChanged(const ImageFileStatus& status) {
    using namespace std::chrono;
    return abs(system_clock::now().time_since_epoch() - nanoseconds(status.changeTime)) < 20ms;
}

}  // namespace

std::optional<ImageFileStatus> readImageFileStatus(const fs::path& image) {
    ImageFileStatus result{image};
    struct stat status{};
    if (::stat(image.c_str(), &status) != 0) {
        result.file = ImageLocation::resolve(image, TiffPageMode::images).file;
        if (result.file == image || ::stat(result.file.c_str(), &status) != 0) return std::nullopt;
        result.page = image.stem().string().substr(result.file.stem().string().size());
    }
    if (!S_ISREG(status.st_mode)) return std::nullopt;
    result.fileSize = status.st_size;
    result.changeTime = toNanoseconds(status.st_ctim);
    result.signature =
        std::format("{}-{}-{}-{}", status.st_ino, status.st_size, toNanoseconds(status.st_mtim), result.changeTime);
    return result;
}

std::optional<ImageFingerprint> FingerprintCache::computeFingerprint(const std::string& name) {
    const auto status = readImageFileStatus(directory_ / name);
    if (!status) return std::nullopt;
    if (const auto digest = findDigest(status->signature))
        return ImageFingerprint{status->fileSize, *digest, status->page};
    const bool isCacheable = !wasJustChanged(*status);
    try {
        const std::string digest = computeFileDigest(status->file);
        const std::scoped_lock lock(mutex_);
        if (isCacheable) usedDigests_[status->signature] = digest;
        unsavedByteCount_ += status->fileSize;
        return ImageFingerprint{status->fileSize, digest, status->page};
    } catch (const Error&) {
        return std::nullopt;  // Decoding the image reports the cause.
    }
}

bool FingerprintCache::hasFingerprint(const std::string& name, const ImageFingerprint& fingerprint) {
    const auto status = readImageFileStatus(directory_ / name);
    return status && status->fileSize == fingerprint.fileSize && computeFingerprint(name) == fingerprint;
}

void FingerprintCache::save() {
    constexpr std::uint64_t minByteCount = 16'000'000;
    std::string text;
    {
        const std::scoped_lock lock(mutex_);
        if (unsavedByteCount_ < minByteCount) return;
        unsavedByteCount_ = 0;
        for (const auto& [signature, digest] : usedDigests_) text += std::format("{} {}\n", signature, digest);
    }
    try {
        writeAtomically(getCacheFile(), text);
    } catch (const Error&) {
        return;  // The next process hashes the files again.
    }
}

fs::path FingerprintCache::getCacheFile() const {
    return getUserCacheDirectory() / "fingerprints" / computeDigest({directory_.string()});
}

std::optional<std::string> FingerprintCache::findDigest(const std::string& signature) {
    const std::scoped_lock lock(mutex_);
    if (!persistedDigests_) {
        constexpr std::size_t digestLength = 64;
        persistedDigests_.emplace();
        std::ifstream input(getCacheFile());
        for (std::string key, digest; input >> key >> digest && digest.size() == digestLength;)
            persistedDigests_->emplace(key, digest);
    }
    usedDigests_.insert(persistedDigests_->extract(signature));
    const auto found = usedDigests_.find(signature);
    return found == usedDigests_.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace dn
