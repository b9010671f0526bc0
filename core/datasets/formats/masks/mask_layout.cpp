#include "core/datasets/formats/masks/mask_layout.h"

#include <algorithm>
#include <map>
#include <set>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/domain/translation.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

enum class FileRole : std::uint8_t { none, image, mask, objects };

FileRole parseRoleKeyword(const std::string& word) {
    static const std::map<std::string, FileRole> roles = [] {
        std::map<std::string, FileRole> table;
        const auto addKeywords = [&](FileRole role, std::string_view words) {
            for (const std::string& keyword : splitText(words, " ")) table[keyword] = table[keyword + 's'] = role;
        };
        addKeywords(FileRole::image, "image img jpegimage photo picture frame input original raw rgb");
        addKeywords(FileRole::mask,
                    "mask label annotation annot ann gt groundtruth truth seg segmentation target trimap");
        addKeywords(FileRole::objects, "object instance");
        return table;
    }();
    const auto found = roles.find(toLowerAscii(word));
    return found == roles.end() ? FileRole::none : found->second;
}

/// Parses a role directory name, such as "masks", "train_images" or "ann_dir", into its role and split.
std::pair<FileRole, std::string> parseRoleDirectory(const std::string& directory) {
    static const std::set<std::string> ignoredWords{"dir", "ground", "png", "jpg", "class", "semantic", "binary"};
    if (const std::string lower = toLowerAscii(directory); lower.ends_with("annot")) {  // SegNet's "trainannot".
        if (auto split = canonicalizeSplitName(lower.substr(0, lower.rfind("annot")))) return {FileRole::mask, *split};
    }
    FileRole role = FileRole::none;
    std::string split;
    for (const std::string& word : splitText(directory, "_- .")) {
        if (parseRoleKeyword(word) != FileRole::none) {
            role = std::max(role, parseRoleKeyword(word));
        } else if (canonicalizeSplitName(word)) {
            split = word;
        } else if (!ignoredWords.contains(toLowerAscii(word))) {
            return {};
        }
    }
    return {role, split};
}

/// Returns the role given by a keyword at the start or end of `stem`, and the stem without that keyword.
std::pair<FileRole, std::string> parseRoleAffix(const std::string& stem) {
    if (const std::size_t separatorIndex = stem.find_last_of("_-. "); separatorIndex != std::string::npos) {
        const std::string word = stem.substr(separatorIndex + 1);
        const FileRole role = word == "L" ? FileRole::mask : parseRoleKeyword(word);  // CamVid's suffix.
        if (role != FileRole::none) return {role, stem.substr(0, separatorIndex)};
    }
    const std::size_t separatorIndex = stem.find_first_of("_-");
    const FileRole role =
        separatorIndex == std::string::npos ? FileRole::none : parseRoleKeyword(stem.substr(0, separatorIndex));
    return {role, role == FileRole::none ? stem : stem.substr(separatorIndex + 1)};
}

struct ClassifiedFile {
    std::string file;
    FileRole role = FileRole::none;  ///< Initially derived from the directory.
    std::string name;                ///< Path without the role directory.
    std::string strippedStem;        ///< `name` without its extension and role keyword.
    FileRole roleByName = FileRole::none;
    bool isPaired = false;
};

ClassifiedFile classifyFile(const std::string& file, std::size_t prefixLength) {
    ClassifiedFile result{file};
    std::vector<std::string> parts = splitText(std::string_view(file).substr(prefixLength), "/");
    const std::string fileName = parts.back();
    parts.pop_back();
    std::string directory;
    for (const std::string& part : parts) {
        const auto [role, split] =
            result.role == FileRole::none ? parseRoleDirectory(part) : std::pair<FileRole, std::string>();
        if (role != FileRole::none) result.role = role;
        if (role == FileRole::none || !split.empty())
            directory = joinRelativePath(directory, role == FileRole::none ? part : split);
    }
    const auto [role, strippedStem] = parseRoleAffix(stripExtension(fileName));
    result.name = joinRelativePath(directory, fileName);
    result.strippedStem = joinRelativePath(directory, strippedStem);
    result.roleByName = role;
    return result;
}

/// Returns the length of the directory prefix common to all of `sortedPaths`.
std::size_t computeCommonDirectoryLength(const std::vector<std::string>& sortedPaths) {
    const auto firstMismatch = std::ranges::mismatch(sortedPaths.front(), sortedPaths.back()).in1;
    return std::string(sortedPaths.front().begin(), firstMismatch).rfind('/') + 1;
}

/// Assigns the roles that no directory determines. Masks are found by keyword, or else as the PNG of two files with one
/// stem.
void resolveRemainingRoles(std::vector<ClassifiedFile>& files) {
    const auto isMask = [](const ClassifiedFile& file) { return file.role == FileRole::mask; };
    if (std::ranges::none_of(files, isMask)) {
        for (ClassifiedFile& file : files) {
            if (file.role <= FileRole::image && file.roleByName == FileRole::mask) file.role = FileRole::mask;
        }
        const bool hasMaskAffixes = std::ranges::any_of(files, isMask);
        std::set<std::string> nonPngStems;
        for (ClassifiedFile& file : files) {
            if (hasMaskAffixes && file.roleByName == FileRole::objects) file.role = FileRole::objects;
            if (!hasMaskAffixes && getLowercaseExtension(file.name) != ".png")
                nonPngStems.insert(stripExtension(file.name));
        }
        for (ClassifiedFile& file : files) {
            const bool hasImageWithSameStem = nonPngStems.contains(stripExtension(file.name));
            if (hasImageWithSameStem && getLowercaseExtension(file.name) == ".png") file.role = FileRole::mask;
        }
    }
    // If there is an images directory, other image files, such as previews, are not part of the dataset.
    if (std::ranges::any_of(files, [](const ClassifiedFile& file) { return file.role == FileRole::image; })) return;
    for (ClassifiedFile& file : files) {
        if (file.role == FileRole::none) file.role = FileRole::image;
    }
}

/// Looks up the class mask or the object mask of an image.
class MaskIndex {
public:
    MaskIndex(std::vector<ClassifiedFile>& files, FileRole role) {
        for (ClassifiedFile& file : files) {
            if (file.role != role) continue;
            byStem_.emplace(stripExtension(file.name), &file);
            byStrippedStem_.emplace(file.strippedStem, &file);
        }
    }

    /// Unless `hasUniqueStem`, only a full-name match, such as `a.jpg.png` for `a.jpg`, is unambiguous.
    ClassifiedFile* findMask(const ClassifiedFile& image, bool hasUniqueStem) const {
        if (ClassifiedFile* nameMatch = findAndMarkPaired(byStem_, image.name); nameMatch != nullptr || !hasUniqueStem)
            return nameMatch;
        const std::string stem = stripExtension(image.name);
        if (ClassifiedFile* stemMatch = findAndMarkPaired(byStem_, stem)) return stemMatch;
        if (ClassifiedFile* affixMatch = findAndMarkPaired(byStrippedStem_, stem)) return affixMatch;
        return image.roleByName == FileRole::image ? findAndMarkPaired(byStrippedStem_, image.strippedStem) : nullptr;
    }

private:
    static ClassifiedFile* findAndMarkPaired(const std::map<std::string, ClassifiedFile*>& index,
                                             const std::string& key) {
        const auto found = index.find(key);
        if (found == index.end()) return nullptr;
        found->second->isPaired = true;
        return found->second;
    }

    std::map<std::string, ClassifiedFile*> byStem_;
    std::map<std::string, ClassifiedFile*> byStrippedStem_;
};

}  // namespace

bool MaskLayout::hasPairs() const {
    return std::ranges::any_of(pairs, [](const MaskPair& pair) { return !pair.mask.empty(); });
}

bool isMaskDirectoryName(const std::string& name) { return parseRoleDirectory(name).first == FileRole::mask; }

bool isLikelyMaskLayout(const std::vector<std::string>& files) {
    std::string_view previousDirectory;
    std::string_view previousStem;
    std::string_view previousPrefix;
    std::map<std::string_view, bool> isImageByExtension;
    bool wasPng = false;
    std::size_t imageCount = 0;
    std::size_t pairCount = 0;
    for (const std::string_view file : files) {
        const std::string_view directory = file.substr(0, file.rfind('/') + 1);
        const std::string_view stem = file.substr(0, file.rfind('.'));
        const auto [extension, isNew] = isImageByExtension.try_emplace(file.substr(stem.size()));
        if (isNew) extension->second = hasImageExtension(file);
        if (!extension->second) continue;
        if (std::exchange(previousDirectory, directory) != directory &&
            std::ranges::any_of(splitText(directory, "/"), isMaskDirectoryName))
            return true;
        // Keywords have no digits, so consecutive numbered files need not be parsed again.
        const std::string_view name = stem.substr(directory.size());
        const std::string_view prefix = name.substr(0, name.find_first_of("0123456789"));
        const bool isRepeated =
            std::exchange(previousPrefix, prefix) == prefix && name.find_last_of("0123456789") + 1 == name.size();
        if (!isRepeated && parseRoleAffix(std::string(name)).first == FileRole::mask) return true;
        const bool isPng = toLowerAscii(std::string(extension->first)) == ".png";
        ++imageCount;
        if (stem == previousStem && isPng != wasPng) ++pairCount;
        previousStem = stem;
        wasPng = isPng;
    }
    return 4 * pairCount > imageCount;
}

MaskLayout pairMasks(const std::vector<std::string>& files) {
    std::vector<std::string> imageFiles;
    std::ranges::copy_if(files, std::back_inserter(imageFiles),
                         [](const std::string& file) { return hasImageExtension(file); });
    if (imageFiles.empty()) return {};
    std::ranges::sort(imageFiles);
    const std::size_t prefixLength = computeCommonDirectoryLength(imageFiles);
    std::vector<ClassifiedFile> classifiedFiles;
    classifiedFiles.reserve(imageFiles.size());
    for (const std::string& file : imageFiles) classifiedFiles.push_back(classifyFile(file, prefixLength));
    resolveRemainingRoles(classifiedFiles);

    std::map<std::string, int> imageCountByStem;
    for (const ClassifiedFile& file : classifiedFiles)
        imageCountByStem[stripExtension(file.name)] += file.role == FileRole::image ? 1 : 0;
    const MaskIndex masks(classifiedFiles, FileRole::mask);
    const MaskIndex objects(classifiedFiles, FileRole::objects);
    MaskLayout layout;
    const auto getPathOrEmpty = [](const ClassifiedFile* match) {
        return match != nullptr ? match->file : std::string();
    };
    for (const ClassifiedFile& image : classifiedFiles) {
        if (image.role != FileRole::image) continue;
        const bool hasUniqueStem = imageCountByStem[stripExtension(image.name)] == 1;
        layout.pairs.push_back({image.name, image.file, getPathOrEmpty(masks.findMask(image, hasUniqueStem)),
                                getPathOrEmpty(objects.findMask(image, hasUniqueStem))});
    }
    for (const ClassifiedFile& mask : classifiedFiles) {
        if (mask.role != FileRole::mask || mask.isPaired) continue;
        const bool isAmbiguous = imageCountByStem[stripExtension(mask.name)] > 1;
        layout.unpairedMasks.push_back(
            {mask.file,
             isAmbiguous
                 ? i18n::tr(
                       "several images have this mask's name; name it after the whole name of one, as in a.jpg.png")
                 : i18n::tr("this mask's image is missing")});
    }
    return layout;
}

}  // namespace dn
