#include "core/datasets/formats/sbd/sbd.h"

#include <set>

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/sbd/mat_file.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// One image's files: img/ID.jpg, cls/ID.mat and optionally inst/ID.mat.
struct SbdImage {
    fs::path directory;
    std::string id;

    Labels operator()(Size size) const {
        const fs::path classFile = directory / "cls" / (id + ".mat");
        Labels labels{readMatLabelMap(classFile, "GTcls", "Segmentation", size), {}};
        for (const ClassId value : labels.classes.pixels()) {
            if (value >= getVocClasses().size() && value != ignoreId)
                throw Error(classFile, i18n::tr("the value {} is not a VOC class id", value));
        }
        const fs::path objectFile = directory / "inst" / (id + ".mat");
        if (!fs::exists(objectFile)) return labels;
        labels.objects = ObjectMap(size);
        std::ranges::transform(readMatLabelMap(objectFile, "GTinst", "Segmentation", size).pixels(),
                               labels.objects.data(),
                               [](ClassId object) { return object == ignoreId ? ObjectId{0} : ObjectId{object}; });
        return labels;
    }
};

std::vector<SbdImage> listSbdImages(DatasetSource& source) {
    std::vector<SbdImage> images;
    for (const std::string& name : source.findFilesWithSuffix(".mat")) {
        const fs::path file = source.root() / name;
        if (file.parent_path().filename() == "cls")
            images.push_back({file.parent_path().parent_path(), file.stem().string()});
    }
    return images;
}

DatasetItem makeSbdItem(const SbdImage& image) {
    return {image.id + ".jpg", image.directory / "img" / (image.id + ".jpg"), {}, image};
}

DatasetIndex readStandaloneSbd(DatasetSource& source, const std::vector<SbdImage>& images) {
    std::map<std::string, std::vector<std::string>> splits;
    for (const std::string split : {"train", "val"}) {
        const fs::path list = images.front().directory / (split + ".txt");
        if (!fs::exists(list)) continue;
        for (const std::string& id : readLines(list)) splits[id] = {split, "trainval"};
    }
    DatasetIndex datasetIndex{.classes = getVocClasses()};
    for (const SbdImage& image : images) datasetIndex.items.emplace_back(makeSbdItem(image)).splits = splits[image.id];
    source.diagnostics()->addNote(i18n::tr(
        "SBD's own splits hold images of VOC's validation list; to leave those out, name a folder that holds both"));
    return datasetIndex;
}

/// Reads the list files directly, because an id must be excluded from training even if its VOC image is missing.
std::set<std::string> readVocSplitIds(DatasetSource& source, const std::string& split) {
    std::set<std::string> ids;
    for (const std::string& list : source.findFilesWithSuffix("imagesets/segmentation/" + split + ".txt")) {
        for (const std::string& line : readLines(source.root() / list))
            ids.insert(fs::path(toForwardSlashes(splitText(line, " \t").front())).stem().string());
    }
    return ids;
}

void mergeIntoVoc(DatasetSource& source, const std::vector<SbdImage>& images, DatasetIndex& voc) {
    if (!std::ranges::equal(voc.classes, getVocClasses(), {}, &ClassInfo::id, &ClassInfo::id))
        throw Error(source.inputPath(),
                    i18n::tr("SBD cannot be merged into a VOC data set that does not have VOC's 21 classes"));
    const std::set<std::string> validationIds = readVocSplitIds(source, "val");
    const std::set<std::string> testIds = readVocSplitIds(source, "test");
    if (validationIds.empty())
        throw Error(
            source.inputPath(),
            i18n::tr("merging SBD requires VOC's ImageSets/Segmentation/val.txt, to exclude the validation images"));

    std::map<std::string, std::size_t> itemIndexById;
    for (std::size_t index = 0; index < voc.items.size(); ++index)
        itemIndexById[fs::path(voc.items[index].name).stem().string()] = index;
    for (const SbdImage& image : images) {
        if (validationIds.contains(image.id) || testIds.contains(image.id)) continue;
        const auto [entry, isNew] = itemIndexById.try_emplace(image.id, voc.items.size());
        if (isNew) voc.items.push_back(makeSbdItem(image));
        DatasetItem& item = voc.items[entry->second];
        if (!item.loadLabels) item.loadLabels = image;
        for (const char* split : {"train", "trainval"}) {
            if (!std::ranges::contains(item.splits, split)) item.splits.emplace_back(split);
        }
    }
}

}  // namespace

std::optional<DatasetIndex> mergeSbd(DatasetSource& source, std::optional<DatasetIndex> voc) {
    const std::vector<SbdImage> images = listSbdImages(source);
    if (images.empty()) return voc;
    if (!voc) return readStandaloneSbd(source, images);
    mergeIntoVoc(source, images, *voc);
    return voc;
}

}  // namespace dn
