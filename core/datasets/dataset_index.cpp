#include "core/datasets/dataset_index.h"

#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/format.h"
#include "core/datasets/formats/common/splits.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/pages.h"
#include "core/project/storage/project.h"

namespace dn {
namespace {

DatasetIndex detectFormatAndRead(DatasetSource& source) {
    for (const DatasetFormat& format : getDatasetFormats()) {
        if (format.read == nullptr) continue;
        source.task().throwIfStopped();
        std::optional<DatasetIndex> datasetIndex = format.read(source);
        if (!datasetIndex) continue;
        datasetIndex->formatTitle = i18n::tr(format.title);
        return std::move(*datasetIndex);
    }
    if (const auto problems = source.diagnostics()->problems(); !problems.empty()) throw Error(problems.front());
    if (Project::exists(source.root()) && !source.options().ignoresProjects)
        throw Error(source.inputPath(), i18n::tr("the project has no labelled images yet"));
    if (source.hasSkippedPredictions()) throw Error(source.inputPath(), DatasetSource::describeSkippedPredictions());
    throw Error(
        source.inputPath(),
        i18n::tr("no labels were recognised. Expected a project, images with their masks, or a VOC, COCO, labelme, "
                 "YOLO or CVAT data set; specify the directory that contains both the images and the labels"));
}

/// CVAT exports omit the images by default, so report that case with a specific message.
void requireAnyImageExists(const DatasetIndex& datasetIndex, const std::filesystem::path& source) {
    const auto hasImageFile = [](const DatasetItem& item) { return imageExists(item.imageFile); };
    if (datasetIndex.items.empty() || std::ranges::any_of(datasetIndex.items, hasImageFile)) return;
    throw Error(source, i18n::tr("contains labels ({}), but none of their images, such as {}. Move the images to the "
                                 "labels' directory, or specify their directory with convert's --images",
                                 datasetIndex.formatTitle, datasetIndex.items.front().name));
}

/// An annotation that references a TIFF applies to its first image. Adds the remaining images as unlabeled items.
void addRemainingPages(DatasetIndex& datasetIndex) {
    std::set<std::filesystem::path> listedFiles;
    for (const DatasetItem& item : datasetIndex.items) listedFiles.insert(item.imageFile);
    const TiffPageMode pages = datasetIndex.decodeOptions.pageMode;
    std::vector<DatasetItem> pageItems;
    for (const DatasetItem& item : datasetIndex.items) {
        const std::filesystem::path directory = item.imageFile.parent_path();
        const std::vector<std::string> names = listImagesInFile(directory, item.imageFile.filename().string(), pages);
        if (names.size() > 1 && pages == TiffPageMode::automatic &&
            ImageLocation::resolve(item.imageFile, pages).directories.size() == 1) {
            datasetIndex.diagnostics->addImageNote(i18n::tr(multiPageNotice), item.name);
        }
        for (const std::string& name : names) {
            if (!listedFiles.insert(directory / name).second) continue;
            pageItems.push_back({std::filesystem::path(item.name).replace_filename(name).generic_string(),
                                 directory / name, item.splits});
        }
    }
    datasetIndex.items.append_range(pageItems);
}

/// Formats that give the split by directory leave the name and the split of an origin empty.
void completeOrigins(std::vector<DatasetItem>& items) {
    for (DatasetItem& item : items) {
        if (!item.origin || !item.origin->name.empty()) continue;
        item.origin->name = stripSplitDirectory(item);
        if (!item.splits.empty()) item.origin->split = item.splits.front();
    }
}

}  // namespace

DatasetIndex openDatasetIndex(const std::filesystem::path& source, const DatasetOpenOptions& options,
                              const Task& task) {
    try {
        DatasetSource datasetSource(source, options, task);
        DatasetIndex datasetIndex = detectFormatAndRead(datasetSource);
        datasetIndex.diagnostics = datasetSource.diagnostics();
        datasetIndex.sourceDirectories = {datasetSource.root()};
        if (!options.imageDirectory.empty()) datasetIndex.sourceDirectories.push_back(options.imageDirectory);
        datasetIndex.temporaryDirectories.append_range(datasetSource.temporaryDirectories());
        datasetIndex.decodeOptions = options.decodeOptions.withFallback(datasetIndex.decodeOptions);
        if (!datasetIndex.listsAllPages) addRemainingPages(datasetIndex);
        if (!datasetIndex.hasFinalSplits) assignSplitsFromPaths(datasetIndex.items);
        completeOrigins(datasetIndex.items);
        requireAnyImageExists(datasetIndex, source);
        if (std::ranges::any_of(datasetIndex.items,
                                [](const DatasetItem& item) { return item.loadLabels != nullptr; })) {
            return datasetIndex;
        }
        const std::vector<Message> problems = datasetIndex.diagnostics->problems();
        const Message cause = i18n::tr("the data set ({}) has no image with readable labels", datasetIndex.formatTitle);
        throw Error(source, problems.empty() ? cause : joinMessages({cause, problems.front()}, ": "));
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(error.path1(), error.code().message());
    }
}

std::vector<std::string> collectSplitNames(const DatasetIndex& datasetIndex) {
    std::set<std::string> splits;
    for (const DatasetItem& item : datasetIndex.items) {
        if (item.loadLabels) splits.insert_range(item.splits);
    }
    return {splits.begin(), splits.end()};
}

void filterBySplit(DatasetIndex& datasetIndex, const std::string& split) {
    const std::vector<std::string> splits = collectSplitNames(datasetIndex);
    const std::string canonicalSplit = canonicalizeSplitName(split).value_or(split);
    const auto isOutsideSplit = [&](const DatasetItem& item) {
        if (splits.empty() && datasetIndex.hasFinalSplits && findSplitInPath(item.name) == canonicalSplit) return false;
        return !std::ranges::contains(item.splits, canonicalSplit) && !item.name.starts_with(split + '/');
    };
    if (std::ranges::all_of(datasetIndex.items, isOutsideSplit)) {
        throw Error(splits.empty() ? i18n::tr("unknown split \"{}\": the data set has no splits", split)
                                   : i18n::tr("unknown split \"{}\"; available splits: {}", split, join(splits, ", ")));
    }
    std::erase_if(datasetIndex.items, isOutsideSplit);
}

void requireSameSize(const std::filesystem::path& annotationPath, const Message& imageName, Size declaredSize,
                     Size actualSize) {
    if (declaredSize == actualSize) return;
    const Message cause =
        i18n::tr("the annotation declares an image of {} x {} pixels, but {} is {} x {}", declaredSize.width,
                 declaredSize.height, imageName, actualSize.width, actualSize.height);
    const bool isTransposed = declaredSize == Size{actualSize.height, actualSize.width};
    throw Error(annotationPath,
                isTransposed ? i18n::tr("{} as displayed; one of them ignores the EXIF rotation", cause) : cause);
}

}  // namespace dn
