#include "core/project/storage/label_matching.h"

#include <algorithm>
#include <ranges>
#include <vector>

#include "core/io/image_file.h"
#include "core/project/storage/fingerprint_cache.h"
#include "core/project/storage/project.h"
#include "core/project/storage/save_time.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

using NamesByFingerprint = std::map<ImageFingerprint, std::vector<std::string>>;

/// Returns the images that have a fingerprint in `unmatched` and are not in `matchedImages`, the most recently renamed
/// first.
NamesByFingerprint findCandidates(const fs::path& directory, const NamesByFingerprint& unmatched,
                                  const std::set<std::string>& matchedImages, FingerprintCache& fingerprints,
                                  const Task& task) {
    std::map<std::uint64_t, std::set<std::string>> pagesBySize;
    for (const ImageFingerprint& fingerprint : unmatched | std::views::keys)
        pagesBySize[fingerprint.fileSize].insert(fingerprint.page);
    std::multimap<std::int64_t, std::string, std::greater<>> namesByChangeTime;
    for (const fs::path& file : listImages(directory)) {
        task.throwIfStopped();
        const auto status = readImageFileStatus(directory / file);
        if (!status || !pagesBySize.contains(status->fileSize)) continue;
        for (const std::string& page : pagesBySize.at(status->fileSize)) {
            const fs::path image = file.parent_path() / (file.stem().string() + page + file.extension().string());
            namesByChangeTime.emplace(status->changeTime, image.generic_string());
        }
    }
    NamesByFingerprint candidates;
    for (const std::string& name : namesByChangeTime | std::views::values) {
        task.throwIfStopped();
        if (matchedImages.contains(name)) continue;
        const auto fingerprint = fingerprints.computeFingerprint(name);
        if (fingerprint && unmatched.contains(*fingerprint)) candidates[*fingerprint].push_back(name);
    }
    return candidates;
}

/// By content alone, an image that was edited in place and has an older copy looks like a swap. It was not swapped if
/// it changed after its labels were saved, and no copy was created or moved since then.
bool hasOnlyOlderCopies(const Project& project, const std::string& name, const std::vector<std::string>& copies) {
    const auto saveTime = readSaveTime(project.storedLabelFiles(name).getCommittedPath(statusFileName));
    const auto status = readImageFileStatus(project.imageFile(name));
    if (!saveTime || !status || status->changeTime <= *saveTime) return false;
    const auto isUnchanged = [&](const fs::path& path) { return readChangeTime(path).value_or(*saveTime) < *saveTime; };
    return std::ranges::all_of(copies, [&](const fs::path& copy) {
        // A directory that also contains the image cannot have moved the copy relative to it.
        for (fs::path parent = copy.parent_path(); !parent.empty() && !name.starts_with(parent.generic_string() + '/');
             parent = parent.parent_path()) {
            if (!isUnchanged(project.directory() / parent)) return false;
        }
        const auto copyStatus = readImageFileStatus(project.directory() / copy);
        return copyStatus && copyStatus->changeTime < *saveTime;
    });
}

/// Pairs labels with identical images: first by file name, then by directory, and then in order.
void pairNames(const std::vector<std::string>& storedNames, const std::vector<std::string>& images,
               LabelMatches& matches) {
    const auto pairByKey = [&](const auto& getKey) {
        std::multimap<fs::path, std::string> imagesByKey;
        for (const std::string& image : images) {
            if (!matches.storedNameByImage.contains(image)) imagesByKey.emplace(getKey(image), image);
        }
        for (const std::string& storedName : storedNames) {
            const auto [first, last] = imagesByKey.equal_range(getKey(storedName));
            if (first == last || !matches.displacedNames.insert(storedName).second) continue;
            matches.storedNameByImage[first->second] = storedName;
            imagesByKey.erase(first);
        }
    };
    pairByKey([](const fs::path& name) { return name.filename(); });
    pairByKey([](const fs::path& name) { return name.parent_path(); });
    pairByKey([](const fs::path&) { return fs::path(); });
}

}  // namespace

LabelMatches matchLabelsToImages(const fs::path& projectDirectory, const FingerprintsByStoredName& stored,
                                 FingerprintCache& fingerprints, const Task& task) {
    LabelMatches matches;
    std::set<std::string> matchedImages;
    NamesByFingerprint unmatched;
    for (const auto& [name, fingerprint] : stored) {
        task.throwIfStopped();
        if (fingerprint ? fingerprints.hasFingerprint(name, *fingerprint) : imageExists(projectDirectory / name)) {
            matchedImages.insert(name);
        } else if (fingerprint) {
            unmatched[*fingerprint].push_back(name);
        }
    }
    if (!unmatched.empty()) {
        const Project project(projectDirectory);
        for (const auto& [fingerprint, images] :
             findCandidates(projectDirectory, unmatched, matchedImages, fingerprints, task)) {
            std::vector<std::string> names = unmatched.at(fingerprint);
            std::erase_if(names, [&](const std::string& name) { return hasOnlyOlderCopies(project, name, images); });
            pairNames(names, images, matches);
        }
    }
    for (const std::string& name : stored | std::views::keys) {
        if (matchedImages.contains(name)) continue;
        const bool hasImage = imageExists(projectDirectory / name);
        if (hasImage) matches.changedImages.insert(name);
        const bool wasEditedInPlace = hasImage && !matches.storedNameByImage.contains(name);
        if (!wasEditedInPlace && matches.displacedNames.insert(name).second) matches.orphans.insert(name);
    }
    return matches;
}

}  // namespace dn
