#include "core/datasets/formats/project/project_source.h"

#include "core/datasets/dataset_detection.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/item_layers.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/project/labels/final_labels.h"
#include "core/project/storage/project_search.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> findProjectDirectory(DatasetSource& source) {
    const fs::path& root = source.root();
    if (Project::exists(root)) return root;
    if (!fs::is_directory(source.inputPath())) return std::nullopt;
    if (auto nested = findSoleNestedProject(root)) return nested;
    if (auto owner = findOwningProject(root)) return owner;
    const std::vector<std::string> nested = findNestedProjects(root, source.files());
    if (nested.empty()) return std::nullopt;
    std::vector<std::string> files = source.files();
    removeFilesInDirectories(files, nested);
    // The dataset may span the projects' directories, as a VOC dataset whose JPEGImages is a project does.
    if (mayHoldDataset(root, files)) return std::nullopt;
    if (nested.size() == 1) return root / nested.front();
    throw Error(source.inputPath(), i18n::tr("contains several projects; specify one of them: {}", join(nested, ", ")));
}

/// Directories count as splits only if every image is in one. Otherwise a directory that happens to be named "train"
/// would exclude the other images from training.
void assignProjectSplits(std::vector<DatasetItem>& items) {
    if (std::ranges::all_of(items,
                            [](const DatasetItem& item) { return !item.loadLabels || findSplitInPath(item.name); }))
        assignSplitsFromPaths(items);
}

}  // namespace

std::optional<ProjectSource> ProjectSource::find(DatasetSource& source) {
    if (source.isSingleFile() || source.options().ignoresProjects) return std::nullopt;
    const std::optional<fs::path> directory = findProjectDirectory(source);
    // When a project imports from its own directory, the source is the other annotation files there, not the project.
    const fs::path& imageDirectory = source.options().imageDirectory;
    if (!directory || (!imageDirectory.empty() && fs::equivalent(imageDirectory, *directory))) return std::nullopt;
    return ProjectSource(source, *directory);
}

ProjectSource::ProjectSource(DatasetSource& source, const fs::path& directory)
    : source_(&source), project_(directory), settings_(project_.readSettings()) {
    const std::string subdirectory = source.root().lexically_relative(directory).generic_string();
    if (subdirectory != "." && !isOutsideRoot(subdirectory)) namePrefix_ = subdirectory + '/';
    if (!settings_.datasetClasses) return;
    dataset_ = DirectoryDataset::open(
        project_, settings_, {.decodeOptions = source.options().decodeOptions, .diagnostics = source.diagnostics()},
        source.task());
    project_.setDatasetLabels(dataset_->labels);
    settings_ = dataset_->labels->settings;
}

std::map<std::string, ImageRecord> ProjectSource::readRecords() const {
    const LabelMatches matches = project_.matchLabels(source_->task());
    std::map<std::string, ImageRecord> records = project_.readRecords(matches, source_->task());
    std::set<std::string> orphans = matches.orphans;
    std::erase_if(records, [&](const auto& entry) {
        if (!entry.first.starts_with(namePrefix_)) return true;
        if (imageExists(project_.imageFile(entry.first))) return false;
        if (isLabeled(entry.second.status)) orphans.insert(entry.first);
        return true;
    });
    for (const std::string& name : orphans) {
        if (name.starts_with(namePrefix_))
            source_->diagnostics()->addImageNote(i18n::tr("Labels whose image is missing were left out"), name);
    }
    return records;
}

void ProjectSource::completeIndex(DatasetIndex& datasetIndex) const {
    std::erase_if(datasetIndex.items, [this](const DatasetItem& item) { return !item.name.starts_with(namePrefix_); });
    datasetIndex.hasFinalSplits = true;
    if (dataset_) {
        mergeDataset(*dataset_, datasetIndex);
    } else {
        assignProjectSplits(datasetIndex.items);
    }
}

void ProjectSource::mergeDataset(const DirectoryDataset& dataset, DatasetIndex& datasetIndex) const {
    std::map<std::string, DatasetItem> projectItems;
    for (DatasetItem& item : std::exchange(datasetIndex.items, {})) projectItems.emplace(item.name, item);
    std::set<std::string> mergedNames;
    for (const DatasetItem& sourceItem : dataset.index->items) {
        const std::optional<std::string> name = findImageName(project_, sourceItem.imageFile);
        if (!name.value_or("").starts_with(namePrefix_) || !imageExists(sourceItem.imageFile)) continue;
        DatasetItem& item = datasetIndex.items.emplace_back(sourceItem);
        if (const auto found = projectItems.find(name.value_or("")); found != projectItems.end()) {
            item.loadLabels = found->second.loadLabels;
            item.loadLayers = found->second.loadLayers;
            if (found->second.origin) item.origin = found->second.origin;
            mergedNames.insert(found->first);
        } else if (sourceItem.loadLabels) {
            setLayerLoader(item, settings_.findBackground(), [dataset, &sourceItem](Size) {
                return finalizeLayers(dataset.readAnnotation(sourceItem), dataset.labels->settings);
            });
        }
    }
    // Images that the dataset does not assign to a split must not be left out of training.
    const bool hasTrainingSplit = std::ranges::contains(collectSplitNames(*dataset.index), "train");
    for (auto& [name, item] : projectItems) {
        if (mergedNames.contains(name)) continue;
        if (hasTrainingSplit) item.splits = {findSplitInPath(name).value_or("train")};
        datasetIndex.items.push_back(std::move(item));
    }
    for (SourceFile file : dataset.index->sourceFiles) {
        for (auto& [category, id] : file.classIds) id = dataset.classIds[id];
        if (!std::ranges::contains(datasetIndex.sourceFiles, file.key, &SourceFile::key))
            datasetIndex.sourceFiles.push_back(std::move(file));
    }
    datasetIndex.temporaryDirectories = dataset.index->temporaryDirectories;
}

}  // namespace dn
