#include "core/datasets/formats/coco/coco_file.h"

#include "core/datasets/formats/coco/coco.h"
#include "core/datasets/formats/common/id_allocator.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/source_fields.h"
#include "core/domain/tr.h"
#include "core/platform/files.h"
#include "core/platform/text.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

void parseCocoImage(const Json& image, CocoFile& file, Diagnostics& diagnostics) {
    const std::string id = jsonToString(getJsonMember(image, "id"));
    try {
        const std::string name = toForwardSlashes(jsonToString(getJsonMember(image, "file_name")));
        if (name.empty()) throw Error(i18n::tr("'file_name' is missing or empty"));
        file.images.push_back({id, name,
                               parseDeclaredSize(getJsonMember(image, "width"), getJsonMember(image, "height"), {}),
                               toJsonString(image)});
    } catch (const Error& error) {
        diagnostics.addProblem(i18n::tr("{}: image {} was left out: {}", file.path.string(), id, error.message()));
    }
}

}  // namespace

std::vector<fs::path> findCocoFiles(DatasetSource& source) {
    std::vector<std::string> names = source.findFilesWithSuffix(".json");
    const auto isNotInstanceFile = [](const std::string& name) { return !getFileName(name).starts_with("instances"); };
    if (!std::ranges::all_of(names, isNotInstanceFile)) std::erase_if(names, isNotInstanceFile);
    std::vector<fs::path> files;
    std::vector<fs::path> unreadable;
    for (const std::string& name : names) {
        source.task().throwIfStopped();
        std::string text;
        try {
            text = readText(source.root() / name);
        } catch (const Error&) {
            text.clear();  // parseCocoFile reports the error later.
        }
        const auto hasKey = [&](const char* key) { return text.contains(key); };
        const bool isCoco =
            hasKey("\"file_name\"") || hasKey("\"category_id\"") || (hasKey("\"images\"") && hasKey("\"annotations\""));
        if (text.empty()) unreadable.push_back(source.root() / name);
        if (isCoco) files.push_back(source.root() / name);
        if (!isCoco && files.empty() && hasKey("\"shapes\"") && hasKey("\"imagePath\"")) return {};
    }
    if (!files.empty()) files.append_range(unreadable);
    return files;
}

std::string getCocoCategoryName(const Json& category) {
    const std::string name = normalizeName(jsonToString(getJsonMember(category, "name")));
    return name.empty() ? "class_" + jsonToString(getJsonMember(category, "id")) : name;
}

std::shared_ptr<CocoFile> parseCocoFile(const fs::path& path, DatasetSource& source) {
    auto file = std::make_shared<CocoFile>(CocoFile{path});
    source.task().reportProgress(i18n::tr("Reading annotations"), 0, 0);
    std::int64_t annotationCount = 0;
    IdAllocator imageIds;
    IdAllocator annotationIds;
    Json root = parseJsonStreaming(path, {"annotations", "images"}, [&](const std::string& key, const Json& element) {
        source.task().throwIfStopped();
        (key == "images" ? imageIds : annotationIds).advancePast(jsonToString(getJsonMember(element, "id")));
        if (key == "images") {
            parseCocoImage(element, *file, *source.diagnostics());
            return;
        }
        file->annotationsByImageId[jsonToString(getJsonMember(element, "image_id"))].emplace_back(
            annotationCount++, toJsonString(element));
        if (const Attributes attributes = parseJsonAttributes(getJsonMember(element, "attributes"));
            !attributes.empty())
            declareAttributes(file->attributesByCategory[jsonToString(getJsonMember(element, "category_id"))],
                              attributes);
    });
    if (!root.is_object()) return file;
    for (const Json& category : getJsonMember(root, "categories")) {
        if (category.is_object())
            file->categoryNames[jsonToString(getJsonMember(category, "id"))] = getCocoCategoryName(category);
    }
    root.erase("images");
    root.erase("annotations");
    file->source = makeSourceFile(cocoFormatName, path,
                                  {{"root", std::move(root)},
                                   {"nextImageId", imageIds.allocate()},
                                   {"nextAnnotationId", annotationIds.allocate()}});
    return file;
}

}  // namespace dn
