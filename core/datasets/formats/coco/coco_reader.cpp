
#include <map>
#include <set>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/coco/coco.h"
#include "core/datasets/formats/coco/coco_annotation.h"
#include "core/datasets/formats/coco/coco_file.h"
#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/splits.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Merges the categories of all files by name. Category ids become class ids if all are distinct and fit in a mask.
ClassTable buildCocoClassTable(const std::vector<std::shared_ptr<CocoFile>>& files, DatasetSource& source) {
    std::set<std::pair<double, std::string>> categories;
    for (const auto& file : files) {
        for (const auto& [id, name] : file->categoryNames) {
            const bool isNumber =
                !id.empty() && id.size() < 16 && id.find_first_not_of("0123456789") == std::string::npos;
            categories.emplace(isNumber ? parseNumber(id) : maxClasses, name);
        }
    }
    ClassTable classes;
    bool canKeepIds = true;
    for (const auto& [id, name] : categories) {
        if (name == ignoreLabel || std::ranges::contains(classes, name, &ClassInfo::name)) continue;
        const auto classId = static_cast<ClassId>(std::min<double>(id, maxClasses));
        canKeepIds = canKeepIds && classId < maxClasses && !findClassIndexById(classes, classId);
        classes.push_back({classId, name, getPaletteColor(classId)});
        checkClassCount(files.front()->path, classes.size());
    }
    if (!findBackgroundIndex(classes)) {
        canKeepIds = canKeepIds && !findClassIndexById(classes, 0);
        classes.insert(classes.begin(), {0, "background", {}});
        checkClassCount(files.front()->path, classes.size());
    }
    if (!canKeepIds) {
        for (std::size_t id = 0; id < classes.size(); ++id)
            classes[id] = {static_cast<ClassId>(id), classes[id].name, getPaletteColor(id)};
        source.diagnostics()->addNote(
            i18n::tr("The category ids are not all distinct and from 1 to 253, so they were renumbered in order"));
    }
    for (const auto& file : files) {
        for (const auto& [id, name] : file->categoryNames)
            file->source.classIds[id] =
                name == ignoreLabel ? ignoreId : classes[findClassIndexByName(classes, name).value_or(0)].id;
    }
    return classes;
}

LabelLayers loadCocoImage(const CocoFile& file, const CocoImage& image, Size size, ClassId defaultClassId,
                          Diagnostics& diagnostics) {
    if (image.size.area() > 0) requireSameSize(file.path, image.name, image.size, size);
    LayerBuilder builder(cocoFormatName, diagnostics, file.path, image.name);
    if (const auto entry = file.annotationsByImageId.find(image.id); entry != file.annotationsByImageId.end()) {
        for (const CocoAnnotation& stored : entry->second) {
            Json annotation = parseJson(stored.text);
            builder.addShape(i18n::tr("annotation {}", jsonToString(getJsonMember(annotation, "id"))), [&] {
                return parseCocoAnnotation(std::move(annotation), stored.position, file.source, size);
            });
        }
    }
    return builder.finish(
        size, defaultClassId,
        {.fileKey = file.source.key, .position = &image - file.images.data(), .fields = parseJson(image.text)});
}

/// Returns "train2017" for instances_train2017.json or train2017/_annotations.coco.json.
std::string extractCocoSplitName(const fs::path& path) {
    const std::string stem = path.stem().string();
    const std::string prefix = "instances_";
    if (stem.starts_with(prefix)) return stem.substr(prefix.size());
    for (const std::string& word : splitText(stem + '_' + path.parent_path().filename().string(), "_-. ")) {
        if (canonicalizeSplitName(word)) return word;
    }
    return {};
}

void addCocoItems(const std::shared_ptr<const CocoFile>& file, bool isOnlyFile, DatasetSource& source,
                  DatasetIndex& datasetIndex) {
    const std::string splitName = extractCocoSplitName(file->path);
    const std::vector<std::string> splits = parseSplitName(splitName);
    const fs::path annotationDirectory = file->path.parent_path();
    const fs::path parentDirectory = annotationDirectory.parent_path();
    const std::vector<fs::path> candidateDirectories{
        parentDirectory / "images" / splitName, parentDirectory / splitName, annotationDirectory / "images" / splitName,
        annotationDirectory / splitName,        annotationDirectory,         annotationDirectory / "images",
        annotationDirectory / "data",           parentDirectory / "images",  parentDirectory};
    std::vector<fs::path> searchDirectories;
    const bool hasAnnotationDirectory = toLowerAscii(annotationDirectory.filename().string()).starts_with("annotation");
    std::copy_if(candidateDirectories.begin() + (hasAnnotationDirectory ? 0 : 2), candidateDirectories.end(),
                 std::back_inserter(searchDirectories),
                 [](const fs::path& directory) { return fs::is_directory(directory); });

    const ClassId defaultClassId = findBackgroundId(datasetIndex.classes).value_or(0);
    const auto reportProblem = [&](const Message& cause) {
        source.diagnostics()->addProblem(cause.withFile(file->path));
    };
    std::map<std::string, int> imageIdCounts;
    for (const CocoImage& image : file->images) ++imageIdCounts[image.id];
    for (const CocoImage& image : file->images) {
        source.task().throwIfStopped();
        if (imageIdCounts[image.id] > 1) {
            reportProblem(i18n::tr("{} was left out: another image has its id {}", image.name, image.id));
            continue;
        }
        const std::string name = sanitizeRelativePath(image.name);
        const bool needsNoSplitPrefix = isOnlyFile || splits.empty() || findSplitInPath(name) == splits.front();
        DatasetItem& item =
            datasetIndex.items.emplace_back(needsNoSplitPrefix ? name : joinRelativePath(splits.front(), name),
                                            source.findImage(image.name, searchDirectories, splits), splits);
        item.origin = {cocoFormatName, name, splits.empty() ? "" : splits.front()};
        setLayerLoader(item, defaultClassId,
                       [file, &image, defaultClassId, diagnostics = source.diagnostics()](Size size) {
                           return loadCocoImage(*file, image, size, defaultClassId, *diagnostics);
                       });
    }
    for (const auto& [id, objects] : file->annotationsByImageId) {
        if (imageIdCounts.contains(id)) continue;
        const std::string annotationId = jsonToString(getJsonMember(parseJson(objects.front().text), "id"));
        reportProblem(i18n::tr("annotation {} is of the image {}, which is not listed", annotationId, id));
    }
}

void addCocoAttributes(const CocoFile& file, DatasetIndex& datasetIndex) {
    for (const auto& [category, classId] : file.source.classIds) {
        const auto definitions = file.attributesByCategory.find(category);
        if (definitions != file.attributesByCategory.end())
            mergeAttributeDefinitions(datasetIndex.attributes[classId], definitions->second);
    }
}

}  // namespace

std::optional<DatasetIndex> readCoco(DatasetSource& source) {
    std::vector<std::shared_ptr<CocoFile>> files;
    const std::vector<fs::path> paths = findCocoFiles(source);
    for (const fs::path& path : paths) {
        try {
            std::shared_ptr<CocoFile> file = parseCocoFile(path, source);
            if (!file->images.empty() || !file->annotationsByImageId.empty()) files.push_back(std::move(file));
        } catch (const Error& error) {
            if (paths.size() == 1) throw;
            source.diagnostics()->addProblem(error.message());
        }
    }
    if (files.empty()) return std::nullopt;
    DatasetIndex datasetIndex{.classes = buildCocoClassTable(files, source), .allowsOverlap = true};
    for (const auto& file : files) {
        addCocoItems(file, files.size() == 1, source, datasetIndex);
        addCocoAttributes(*file, datasetIndex);
        datasetIndex.sourceFiles.push_back(file->source);
    }
    return datasetIndex;
}

}  // namespace dn
