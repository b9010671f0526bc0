#include "core/datasets/directory_dataset.h"

#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/intensity.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

DatasetIndex openIndex(const Project& project, const ProjectSettings& settings, DatasetOpenOptions options,
                       const Task& task) {
    options.ignoresProjects = true;
    options.decodeOptions = options.decodeOptions.withFallback(settings.decodeOptions);
    try {
        return openDatasetIndex(project.directory(), options, task);
    } catch (const Error& error) {
        if (!settings.datasetClasses) throw;
        throw Error(
            i18n::tr("The project takes labels from the dataset in its directory, which cannot be read. Restore "
                     "the dataset, or remove the key \"dataset\" from {} to keep only the edited images. {}",
                     project.settingsFile().string(), error.message()));
    }
}

/// A class keeps the id that it was first given, so that renaming, merging or deleting it in the project lasts.
ClassLookupTable<ClassId> linkClasses(const DatasetIndex& index, ProjectSettings& settings) {
    const bool isFirstLink = !settings.datasetClasses;
    if (isFirstLink && settings.retired.empty() && settings.classes == ProjectSettings().classes)
        settings.classes = index.classes;
    if (isFirstLink && index.allowsOverlap) settings.allowsOverlap = true;
    std::map<std::string, ClassId> linkedIds = settings.datasetClasses.value_or(std::map<std::string, ClassId>());
    ClassLookupTable<ClassId> ids{};
    ids.fill(ignoreId);
    ids[unpaintedId] = unpaintedId;
    for (const ClassInfo& info : index.classes) {
        if (!linkedIds.contains(info.name)) {
            const auto existing = std::ranges::find(settings.classes, info.name, &ClassInfo::name);
            const ClassId id =
                existing != settings.classes.end() ? existing->id : settings.addClass(info.name, info.color, info.id);
            linkedIds[info.name] = id;
            if (index.attributes.contains(info.id)) settings.attributes.try_emplace(id, index.attributes.at(info.id));
        }
        ids[info.id] = linkedIds.at(info.name);
    }
    settings.datasetClasses = std::move(linkedIds);
    return ids;
}

/// Images that have only boxes are not approved. Reads a sample, so that a large dataset opens quickly.
bool seemsFullyApproved(const DirectoryDataset& dataset) {
    constexpr std::size_t sampleCount = 16;
    std::vector<const DatasetItem*> items;
    for (const DatasetItem& item : dataset.index->items) {
        if (item.loadLayers) items.push_back(&item);
    }
    return std::ranges::all_of(sampleEvenly(items, sampleCount), [&dataset](const DatasetItem* item) {
        try {
            return dataset.readAnnotation(*item).status == ImageStatus::approved;
        } catch (const Error&) {
            return true;  // Opening the image reports the error.
        }
    });
}

}  // namespace

DirectoryDataset DirectoryDataset::open(const Project& project, ProjectSettings settings, DatasetOpenOptions options,
                                        const Task& task) {
    DirectoryDataset dataset{
        std::make_shared<const DatasetIndex>(openIndex(project, settings, std::move(options), task))};
    dataset.classIds = linkClasses(*dataset.index, settings);
    DatasetLabels labels{std::move(settings), {}, seemsFullyApproved(dataset)};
    const auto source = std::make_shared<const DirectoryDataset>(dataset);
    for (const DatasetItem& item : dataset.index->items) {
        const auto name = item.loadLabels ? findImageName(project, item.imageFile) : std::nullopt;
        if (name) labels.readers.try_emplace(*name, [source, &item] { return source->readAnnotation(item); });
    }
    dataset.labels = std::make_shared<const DatasetLabels>(std::move(labels));
    return dataset;
}

Annotation DirectoryDataset::readAnnotation(const DatasetItem& item) const {
    LabelLayers layers = loadItemLayers(item, readImageSize(item.imageFile));
    remapClassIds(layers, classIds);
    return makeImportedAnnotation(std::move(layers));
}

std::optional<std::string> findImageName(const Project& project, const fs::path& imageFile) {
    std::string name = imageFile.lexically_normal().lexically_relative(project.directory()).generic_string();
    if (isOutsideRoot(name)) {
        std::error_code ignored;
        name = (fs::relative(imageFile.parent_path(), project.directory(), ignored) / imageFile.filename())
                   .lexically_normal()
                   .generic_string();
    }
    return name.empty() || isOutsideRoot(name) ? std::nullopt : std::optional(name);
}

}  // namespace dn
