#pragma once

#include "core/project/storage/file_set.h"
#include "core/project/storage/fingerprint_cache.h"
#include "core/project/storage/label_matching.h"

namespace dn {

/// Returns the relative paths of the directories under `root` whose FileSet contains `recordFileName`.
std::set<std::string> listStoredNames(const std::filesystem::path& root, const char* recordFileName, const Task& task);

/// Finds the label directory of an image by the rules of matchLabelsToImages. It matches the whole project only when an
/// image's own fingerprint does not decide. Thread-safe.
class LabelLocator {
public:
    LabelLocator(const std::filesystem::path& projectDirectory, std::filesystem::path labelsDirectory);

    FingerprintCache& fingerprints() { return fingerprints_; }

    /// Returns the stored name of the image's labels, or an unused one if it has none. `content` defaults to the
    /// fingerprint of the image's file.
    std::string findStoredName(const std::string& name, std::optional<ImageFingerprint> content);

    /// Call after writing labels.
    void addStoredName(const std::string& storedName, const ImageFingerprint& fingerprint);

    /// Reads every status file again, and matches the whole project.
    LabelMatches matchLabels(const Task& task);

    /// Renames the label directories after their images. Every intermediate state gives the same matches, since they
    /// depend on the fingerprints. No other thread may write labels meanwhile.
    void moveLabelsToImages(const Task& task);

    /// Renames a label directory. Whatever is at `destination` is renamed first, and its new name is returned.
    std::optional<std::string> moveLabels(const std::string& source, const std::string& destination) const;

private:
    using FingerprintIndex = std::set<std::pair<ImageFingerprint, std::string>>;

    FileSet getLabelFiles(const std::string& storedName) const;
    FingerprintsByStoredName readStoredFingerprints(const Task& task) const;
    static FingerprintIndex buildIndex(const FingerprintsByStoredName& stored);
    FingerprintIndex& loadIndex();
    bool hasStoredFileSize(std::uint64_t fileSize);
    bool hasDisplacedLabels(const ImageFingerprint& content);
    std::string findMatchedName(const std::string& name, const ImageFingerprint& content);
    void updateMatches(const Task& task);

    std::filesystem::path projectDirectory_;
    std::filesystem::path labelsDirectory_;
    FingerprintCache fingerprints_;

    std::mutex indexMutex_;
    std::optional<FingerprintIndex> index_;  ///< The stored names by fingerprint. It may have stale entries.

    std::mutex matchMutex_;  ///< Locked before `indexMutex_`.
    LabelMatches matches_;
    std::map<std::string, std::optional<ImageFingerprint>> matchedContents_;  ///< What `matches_` assumes, by image.
};

}  // namespace dn
