
#include <map>
#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/mask_decoder.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/formats/sbd/sbd.h"
#include "core/datasets/formats/voc/voc.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

struct VocImage {
    fs::path image;
    fs::path mask;
    fs::path objects;
    std::vector<std::string> splits;
};

/// The images of one VOC directory, keyed by id.
using VocImageMap = std::map<std::string, VocImage>;

/// Returns the VOC directories that contain class masks. Each ends in '/', except the source root, which is empty.
std::set<std::string> findVocRoots(DatasetSource& source) {
    std::set<std::string> roots;
    for (const std::string& file : source.files()) {
        for (const char* maskDirectory : {"/SegmentationClass/", "/SegmentationClassAug/"}) {
            if (const std::size_t position = ('/' + file).find(maskDirectory); position != std::string::npos)
                roots.insert(file.substr(0, position));
        }
    }
    return roots;
}

std::vector<std::string> listFilesUnder(DatasetSource& source, const std::string& directory) {
    std::vector<std::string> names;
    const std::vector<std::string>& files = source.files();
    for (auto file = std::ranges::lower_bound(files, directory); file != files.end() && file->starts_with(directory);
         ++file) {
        names.push_back(file->substr(directory.size()));
    }
    return names;
}

/// A line of an image list is an id, an image file name, or DeepLab's pair of image and mask paths.
std::string parseVocImageId(const std::string& line, const VocImageMap& images) {
    std::string id = toForwardSlashes(line);
    if (images.contains(id)) return id;
    const std::string directory = "JPEGImages/";
    const std::size_t position = id.find(directory);
    const std::string name = position == std::string::npos
                                 ? id
                                 : id.substr(position + directory.size(), id.find(' ') - position - directory.size());
    return hasImageExtension(name) ? stripExtension(name) : name;
}

void assignVocSplits(DatasetSource& source, const std::string& root, VocImageMap& images) {
    std::vector<std::pair<std::vector<std::string>, std::string>> lists;
    for (const std::string& directory : {root + "ImageSets/Segmentation/", root + "ImageSets/SegmentationAug/"}) {
        for (const std::string& name : listFilesUnder(source, directory)) {
            if (getLowercaseExtension(name) == ".txt")
                lists.emplace_back(readLines(source.root() / directory / name), stripExtension(name));
        }
    }
    std::ranges::stable_sort(lists, {}, [](const auto& list) { return list.first.size(); });
    std::map<std::string, std::string> idByNormalizedId;
    for (const auto& [id, files] : images) idByNormalizedId[normalizeName(id)] = id;
    for (const auto& [lines, name] : lists) {
        for (const std::string& line : lines) {
            std::string id = parseVocImageId(line, images);
            if (!images.contains(id)) id = idByNormalizedId.try_emplace(normalizeName(id), id).first->second;
            std::vector<std::string>& splits = images[id].splits;
            for (const std::string& split : parseSplitName(name)) {
                if (!std::ranges::contains(splits, split)) splits.push_back(split);
            }
        }
    }
}

VocImageMap listVocImages(DatasetSource& source, const std::string& root) {
    VocImageMap images;
    const auto collectFiles = [&](const std::string& directory, fs::path VocImage::* member) {
        for (const std::string& name : listFilesUnder(source, root + directory)) {
            if (!hasImageExtension(name)) continue;
            fs::path& file = images[stripExtension(name)].*member;
            if (file.empty()) file = source.root() / (root + directory) / name;
        }
    };
    collectFiles("JPEGImages/", &VocImage::image);
    collectFiles("SegmentationClass/", &VocImage::mask);
    collectFiles("SegmentationClassAug/", &VocImage::mask);
    collectFiles("SegmentationObject/", &VocImage::objects);
    assignVocSplits(source, root, images);
    for (auto& [id, vocImage] : images) {
        if (!vocImage.image.empty()) continue;
        vocImage.image = source.findExternalImage(id).value_or(source.root() / root / "JPEGImages" /
                                                               (sanitizeRelativePath(id) + ".jpg"));
        if (vocImage.mask.empty() && !fs::exists(vocImage.image))
            source.diagnostics()->addProblem(i18n::tr("{}: it is listed, but missing", vocImage.image.string()));
    }
    // Most images in the official VOC dataset belong to tasks other than segmentation.
    std::erase_if(images, [](const auto& entry) {
        return entry.second.mask.empty() && (entry.second.splits.empty() || !fs::exists(entry.second.image));
    });
    return images;
}

std::optional<DatasetIndex> readVocDirectories(DatasetSource& source) {
    const std::set<std::string> roots = findVocRoots(source);
    if (roots.empty()) return std::nullopt;
    VocImageMap images;
    std::vector<fs::path> masks;
    for (const std::string& root : roots) {
        for (auto& [id, vocImage] : listVocImages(source, root)) {
            if (!vocImage.mask.empty()) masks.push_back(vocImage.mask);
            images[roots.size() > 1 ? root + id : id] = std::move(vocImage);
        }
    }
    const auto decoder = std::make_shared<const MaskDecoder>(findClassList(source).value_or(ClassList{getVocClasses()}),
                                                             masks, *source.diagnostics(), source.task());
    DatasetIndex datasetIndex{.classes = decoder->classes()};
    for (const auto& [id, vocImage] : images) {
        const std::string extension = vocImage.image.extension().string();
        DatasetItem& item = datasetIndex.items.emplace_back(
            DatasetItem{id.ends_with(extension) ? id : id + extension, vocImage.image, vocImage.splits});
        if (vocImage.mask.empty()) continue;
        item.loadLabels = [decoder, mask = vocImage.mask, objects = vocImage.objects](Size size) {
            return readMaskFiles(*decoder, mask, objects, true, size);
        };
    }
    return datasetIndex;
}

}  // namespace

std::optional<DatasetIndex> readVoc(DatasetSource& source) { return mergeSbd(source, readVocDirectories(source)); }

}  // namespace dn
