#include "core/project/storage/label_locator.h"

#include <algorithm>
#include <format>
#include <ranges>

#include "core/platform/file_sync.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"
#include "core/project/storage/label_files.h"

namespace dn {

namespace fs = std::filesystem;

std::set<std::string> listStoredNames(const fs::path& root, const char* recordFileName, const Task& task) {
    std::set<std::string> names;
    std::error_code error;
    for (fs::recursive_directory_iterator entry(root, error), end; !error && entry != end; entry.increment(error)) {
        task.throwIfStopped();
        if (entry->path().filename() != recordFileName) continue;
        fs::path directory = entry->path().parent_path();
        if (directory.filename() == ".draft") continue;
        if (directory.filename() == ".next") directory = directory.parent_path();
        names.insert(directory.lexically_relative(root).generic_string());
    }
    // Retries if a writer's staging directory disappeared during the traversal.
    if (error == std::errc::no_such_file_or_directory && mayExist(root))
        return listStoredNames(root, recordFileName, task);
    if (error && mayExist(root)) throw Error(root, error.message());
    return names;
}

LabelLocator::LabelLocator(const fs::path& projectDirectory, fs::path labelsDirectory)
    : projectDirectory_(projectDirectory),
      labelsDirectory_(std::move(labelsDirectory)),
      fingerprints_(projectDirectory) {}

std::string LabelLocator::findStoredName(const std::string& name, std::optional<ImageFingerprint> content) {
    const std::optional<ImageIdentity> stored = readStoredIdentity(getLabelFiles(name));
    if (stored && !stored->fingerprint) return name;
    if (!content) {
        const auto status = readImageFileStatus(projectDirectory_ / name);
        if (status && (stored || hasStoredFileSize(status->fileSize))) content = fingerprints_.computeFingerprint(name);
    }
    if (!content || (stored ? stored->fingerprint == content : !hasDisplacedLabels(*content))) return name;
    return findMatchedName(name, *content);
}

std::string LabelLocator::findMatchedName(const std::string& name, const ImageFingerprint& content) {
    const auto findLink = [&]() -> std::optional<std::string> {
        const auto link = matches_.storedNameByImage.find(name);
        if (link == matches_.storedNameByImage.end()) return std::nullopt;
        const auto stored = readStoredIdentity(getLabelFiles(link->second));
        return stored && stored->fingerprint == content ? std::optional(link->second) : std::nullopt;
    };
    const std::scoped_lock lock(matchMutex_);
    if (matchedContents_[name] != content || (matches_.storedNameByImage.contains(name) && !findLink())) {
        updateMatches({});
        matchedContents_[name] = content;
    }
    // If another image's labels occupy the name, new labels go to a name that only their fingerprint links to the
    // image.
    constexpr std::size_t suffixLength = 8;
    const bool isOccupied = matches_.displacedNames.contains(name);
    return findLink().value_or(isOccupied ? name + '~' + content.digest.substr(0, suffixLength) : name);
}

void LabelLocator::addStoredName(const std::string& storedName, const ImageFingerprint& fingerprint) {
    const std::scoped_lock lock(indexMutex_);
    if (index_) index_->emplace(fingerprint, storedName);
}

LabelMatches LabelLocator::matchLabels(const Task& task) {
    const std::scoped_lock lock(matchMutex_);
    updateMatches(task);
    return matches_;
}

void LabelLocator::moveLabelsToImages(const Task& task) {
    const std::scoped_lock lock(matchMutex_);
    updateMatches(task);
    std::map<std::string, std::string> imageByStoredName;
    for (const auto& [image, storedName] : matches_.storedNameByImage) imageByStoredName[storedName] = image;
    std::set<fs::path> parentDirectories;
    while (!imageByStoredName.empty()) {
        const auto pendingMove = imageByStoredName.extract(imageByStoredName.begin());
        const std::string& image = pendingMove.mapped();
        const std::optional<std::string> occupantName = moveLabels(pendingMove.key(), image);
        if (auto occupantMove = imageByStoredName.extract(image); occupantMove && occupantName)
            imageByStoredName[*occupantName] = occupantMove.mapped();
        parentDirectories.insert((labelsDirectory_ / image).parent_path());
    }
    for (const fs::path& directory : parentDirectories) syncDirectory(directory);
    updateMatches(task);
}

std::optional<std::string> LabelLocator::moveLabels(const std::string& source, const std::string& destination) const {
    std::optional<std::string> occupantName;
    if (mayExist(labelsDirectory_ / destination)) {
        for (int number = 1; !occupantName || exists(labelsDirectory_ / *occupantName); ++number)
            occupantName = std::format("{}~{}", destination, number);
        moveLabels(destination, *occupantName);
    }
    createParentDirectories(labelsDirectory_ / destination);
    std::error_code error;
    fs::rename(labelsDirectory_ / source, labelsDirectory_ / destination, error);
    if (error) throwWriteError(labelsDirectory_ / destination, error);
    // Removes the directories that are now empty.
    fs::path parent = fs::path(source).parent_path();
    while (!parent.empty() && fs::remove(labelsDirectory_ / parent, error)) parent = parent.parent_path();
    return occupantName;
}

FileSet LabelLocator::getLabelFiles(const std::string& storedName) const {
    return makeLabelFileSet(labelsDirectory_ / storedName);
}

FingerprintsByStoredName LabelLocator::readStoredFingerprints(const Task& task) const {
    FingerprintsByStoredName stored;
    for (const std::string& name : listStoredNames(labelsDirectory_, statusFileName, task)) {
        task.throwIfStopped();
        if (const auto identity = readStoredIdentity(getLabelFiles(name))) stored[name] = identity->fingerprint;
    }
    return stored;
}

LabelLocator::FingerprintIndex LabelLocator::buildIndex(const FingerprintsByStoredName& stored) {
    FingerprintIndex index;
    for (const auto& [name, fingerprint] : stored) {
        if (fingerprint) index.emplace(*fingerprint, name);
    }
    return index;
}

LabelLocator::FingerprintIndex& LabelLocator::loadIndex() {
    try {
        return index_ ? *index_ : index_.emplace(buildIndex(readStoredFingerprints({})));
    } catch (const Error&) {
        return index_.emplace();  // An unreadable directory must not block the other images; matchLabels reports it.
    }
}

bool LabelLocator::hasStoredFileSize(std::uint64_t fileSize) {
    const std::scoped_lock lock(indexMutex_);
    const FingerprintIndex& index = loadIndex();
    const auto entry = index.lower_bound({{fileSize}, {}});
    return entry != index.end() && entry->first.fileSize == fileSize;
}

bool LabelLocator::hasDisplacedLabels(const ImageFingerprint& content) {
    const std::scoped_lock lock(indexMutex_);
    const FingerprintIndex& index = loadIndex();
    for (auto entry = index.lower_bound({content, {}}); entry != index.end() && entry->first == content; ++entry) {
        if (fingerprints_.hasFingerprint(entry->second, content)) continue;
        const auto stored = readStoredIdentity(getLabelFiles(entry->second));
        if (stored && stored->fingerprint == content) return true;
    }
    return false;
}

void LabelLocator::updateMatches(const Task& task) {
    const FingerprintsByStoredName stored = readStoredFingerprints(task);
    {
        const std::scoped_lock lock(indexMutex_);
        FingerprintIndex index = buildIndex(stored);
        if (index_) index.merge(*index_);  // Keeps the labels that were written during the traversal.
        index_ = std::move(index);
    }
    matches_ = matchLabelsToImages(projectDirectory_, stored, fingerprints_, task);
    matchedContents_.clear();
    for (const auto& [image, storedName] : matches_.storedNameByImage) matchedContents_[image] = stored.at(storedName);
    for (const std::string& image : matches_.changedImages) {
        task.throwIfStopped();
        matchedContents_.try_emplace(image, fingerprints_.computeFingerprint(image));
    }
    fingerprints_.save();
}

}  // namespace dn
