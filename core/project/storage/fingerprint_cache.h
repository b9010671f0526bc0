#pragma once

#include <filesystem>
#include <mutex>
#include <unordered_map>

#include "core/project/storage/image_identity.h"

namespace dn {

struct ImageFileStatus {
    std::filesystem::path file;  ///< The real file, also for a virtual file name.
    std::string page;            ///< As in ImageFingerprint.
    std::uint64_t fileSize = 0;
    std::int64_t changeTime = 0;  ///< In nanoseconds since the epoch. A rename updates it.
    std::string signature;        ///< Changes whenever the file is written or replaced.
};

/// Returns nullopt unless `image` is a regular file, or an image in one.
std::optional<ImageFileStatus> readImageFileStatus(const std::filesystem::path& image);

/// Computes the fingerprints of a project's images, and hashes a file again only if its signature has changed. The
/// digests persist in the user's cache directory, so that reading a project writes nothing to it. Thread-safe.
class FingerprintCache {
public:
    explicit FingerprintCache(std::filesystem::path projectDirectory) : directory_(std::move(projectDirectory)) {}

    /// Returns nullopt if the image is missing or unreadable.
    std::optional<ImageFingerprint> computeFingerprint(const std::string& name);

    /// Hashes the image only if its file has the size of `fingerprint`.
    bool hasFingerprint(const std::string& name, const ImageFingerprint& fingerprint);

    /// Persists the digests that this object has used, if the new ones were expensive. Ignores failures.
    void save();

private:
    std::filesystem::path getCacheFile() const;
    std::optional<std::string> findDigest(const std::string& signature);

    std::filesystem::path directory_;
    std::mutex mutex_;
    // Both map a signature to a digest.
    std::optional<std::unordered_map<std::string, std::string>> persistedDigests_;
    std::unordered_map<std::string, std::string> usedDigests_;
    std::uint64_t unsavedByteCount_ = 0;
};

}  // namespace dn
