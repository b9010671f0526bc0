#include "core/datasets/dataset_detection.h"

#include <algorithm>
#include <array>
#include <fstream>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/masks/mask_layout.h"
#include "core/io/image_file.h"
#include "core/io/intensity.h"
#include "core/io/own_output.h"
#include "core/platform/text.h"
#include "core/project/storage/project.h"
#include "core/project/storage/project_search.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t sampleCount = 32;

bool isInDirectory(const std::string& file, const std::string& prefix) {
    return file.starts_with(prefix) || file.contains('/' + prefix);
}

bool isVocMask(const std::string& file) {
    return file.contains("Segmentation") && hasImageExtension(file) &&
           (isInDirectory(file, "SegmentationClass") || isInDirectory(file, "SegmentationObject"));
}

bool startsLikeAnnotationFile(const fs::path& file) {
    constexpr std::array keywords{"\"file_name\"", "\"category_id\"", "\"categories\"", "\"shapes\"",
                                  "\"imagePath\"", "<annotations",    "names:",         "\nnc:"};
    constexpr std::size_t maxByteCount = 65'536;
    std::error_code ignored;
    if (!fs::is_regular_file(file, ignored)) return false;
    std::string text(maxByteCount, '\0');
    text.resize(std::ifstream(file, std::ios::binary).read(text.data(), maxByteCount).gcount());
    std::erase(text, '\0');  // UTF-16
    return std::ranges::any_of(keywords, [&text](const char* keyword) { return text.contains(keyword); });
}

bool hasAnnotationFiles(const fs::path& directory, const std::vector<std::string>& files) {
    // Sampled by group, so that many sidecar files cannot hide one annotation file.
    std::map<std::pair<std::string, bool>, std::vector<std::string>> groups;
    for (const std::string& file : files) {
        const std::string extension = toLowerAscii(file.substr(std::min(file.rfind('.'), file.size())));
        if (extension == ".txt" && isInDirectory(file, "labels/")) return true;
        if (extension == ".mat" && isInDirectory(file, "cls/")) return true;
        if (extension == ".json" || extension == ".xml" || extension == ".yaml" || extension == ".yml")
            groups[{extension, file.contains("annotation") || file.contains("instances")}].push_back(file);
    }
    return std::ranges::any_of(groups, [&directory](const auto& group) {
        return std::ranges::any_of(sampleEvenly(group.second, sampleCount),
                                   [&](const std::string& file) { return startsLikeAnnotationFile(directory / file); });
    });
}

}  // namespace

bool isImageDirectoryName(const std::string& name) {
    constexpr std::array names{"images", "image", "img", "imgs", "jpegimages"};
    return std::ranges::contains(names, toLowerAscii(name)) || canonicalizeSplitName(name);
}

std::set<std::string> listMaskFiles(const std::vector<std::string>& files) {
    std::set<std::string> masks;
    std::ranges::copy_if(files, std::inserter(masks, masks.end()), isVocMask);
    if (!masks.empty() || !isLikelyMaskLayout(files)) return masks;
    const MaskLayout layout = pairMasks(files);
    if (!layout.hasPairs()) return masks;
    for (const MaskPair& pair : layout.pairs) masks.insert({pair.mask, pair.objects});
    for (const UnpairedMask& mask : layout.unpairedMasks) masks.insert(mask.file);
    masks.erase("");
    return masks;
}

bool mayHoldDataset(const fs::path& directory, const std::vector<std::string>& files) {
    return hasAnnotationFiles(directory, files) || !listMaskFiles(files).empty();
}

bool hasDatasetMarkers(const fs::path& directory) {
    std::vector<std::string> files;
    std::error_code error;
    for (fs::directory_iterator entry(directory, error); !error && entry != end(entry); entry.increment(error)) {
        std::error_code ignored;
        const std::string name = entry->path().filename().string();
        if (!entry->is_directory(ignored)) {
            files.push_back(name);
        } else if (name == "cls" || name.starts_with("SegmentationClass") || isMaskDirectoryName(name)) {
            return true;
        }
    }
    std::ranges::sort(files);
    return mayHoldDataset(directory, removeOwnOutput(directory, std::move(files), OutputSearch::sampled));
}

std::optional<fs::path> findDatasetRoot(const fs::path& directory) {
    for (fs::path path = directory; isImageDirectoryName(path.filename().string());) {
        path = path.parent_path();
        if (hasDatasetMarkers(path) && !hasDatasetMarkers(directory) &&
            mayHoldDataset(path, listDataFiles(path, OutputSearch::sampled)))
            return path;
    }
    return std::nullopt;
}

std::optional<fs::path> findOwningProject(const fs::path& directory) {
    if (Project::exists(directory)) return directory;
    auto enclosing = findEnclosingProject(directory);
    if (!enclosing) return std::nullopt;
    const Project project(*enclosing);
    const bool isOwned = mayExist(project.labelsDirectory() / directory.lexically_relative(*enclosing)) ||
                         !hasDatasetMarkers(directory) ||
                         !mayHoldDataset(directory, listDataFiles(directory, OutputSearch::sampled)) ||
                         project.readSettings().datasetClasses;
    return isOwned ? enclosing : std::nullopt;
}

}  // namespace dn
