#include "core/datasets/image_matcher.h"

#include <format>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/io/image_file.h"
#include "core/io/own_output.h"
#include "core/io/pages.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Other tools re-encode images, so the total absolute difference may be up to 5% of the first image's contrast.
bool hasSameImageContent(const fs::path& a, const fs::path& b, TiffPageMode pages) {
    if (readImageSize(a) != readImageSize(b)) return false;
    if (readImageBytes(a, pages) == readImageBytes(b, pages)) return true;
    const Image first = readImage(a, {pages});
    const Image second = readImage(b, {pages});
    const auto sumChannels = [](Rgb pixel) { return pixel.r + pixel.g + pixel.b; };
    double mean = 0;
    for (const Rgb pixel : first.pixels()) mean += sumChannels(pixel);
    mean /= static_cast<double>(first.size().area());
    double contrast = 0;
    double difference = 0;
    for (std::size_t index = 0; index < first.pixels().size(); ++index) {
        contrast += std::abs(sumChannels(first.data()[index]) - mean);
        difference += std::abs(sumChannels(first.data()[index]) - sumChannels(second.data()[index]));
    }
    return difference <= contrast / 20;
}

}  // namespace

ImageMatcher::ImageMatcher(const Project& project, TiffPageMode pages)
    : project_(project), pages_(pages), directory_(fs::canonical(project.directory())) {
    for (const fs::path& file : listDataImages(project.directory())) {
        for (const std::string& name : listImagesInFile(project.directory(), file.generic_string(), pages)) {
            names_.insert(name);
            namesByStem_[fs::path(name).stem().string()].push_back(name);
        }
    }
}

std::optional<std::string> ImageMatcher::findMatch(const DatasetItem& item) const {
    const fs::path canonicalPath = fs::weakly_canonical(item.imageFile.parent_path()) / item.imageFile.filename();
    if (std::string relativeName = canonicalPath.lexically_relative(directory_).generic_string();
        names_.contains(relativeName))
        return relativeName;
    readImageSize(item.imageFile);
    std::vector<std::string> candidates{sanitizeRelativePath(item.name), stripSplitDirectory(item)};
    constexpr std::size_t maxStemMatches = 8;
    if (const auto sameStem = namesByStem_.find(fs::path(item.name).stem().string());
        sameStem != namesByStem_.end() && sameStem->second.size() <= maxStemMatches) {
        candidates.append_range(sameStem->second);
    }
    for (const std::string& name : candidates) {
        if (names_.contains(name) && hasSameImageContent(project_.imageFile(name), item.imageFile, pages_)) return name;
    }
    return std::nullopt;
}

std::string ImageMatcher::allocateUniqueName(const DatasetItem& item) {
    const std::string preferredName = sanitizeRelativePath(item.name) + (hasImageExtension(item.name) ? "" : ".png");
    std::string name = preferredName;
    for (int suffixNumber = 2; imageExists(project_.imageFile(name)) || isLabeled(project_.readRecord(name).status) ||
                               !allocatedNames_.insert(name).second;
         ++suffixNumber) {
        name = std::format("{} ({}){}", stripExtension(preferredName), suffixNumber,
                           fs::path(preferredName).extension().string());
    }
    return name;
}

}  // namespace dn
