#include "core/datasets/source_catalog.h"

#include "core/datasets/formats/common/json_file.h"
#include "core/domain/translation.h"
#include "core/platform/stored_json.h"
#include "core/project/storage/record_json.h"

namespace dn {
namespace {

constexpr const char* catalogFileName = "sources.json";
constexpr int catalogVersion = 1;

SourceCatalog parseSourceCatalog(const Json& root) {
    SourceCatalog catalog;
    for (const Json& entry : root.at("files")) {
        SourceFile file{entry.at("key"), entry.at("format"), entry.at("fields")};
        const Json& classes = entry.at("classes");
        for (const auto& [category, id] : classes.get_ref<const Json::object_t&>())
            file.classIds[category] = parseIntegerField(classes, category.c_str(), 0, ignoreId);
        if (!parseJson(file.fields).is_object()) throw Error(i18n::tr("'fields' is not a JSON object"));
        catalog.files.push_back(std::move(file));
    }
    for (const auto& [name, entry] : root.at("images").get_ref<const Json::object_t&>())
        catalog.origins[name] = {entry.at("format"), entry.at("name"), entry.value("split", ""),
                                 entry.value("fields", "")};
    return catalog;
}

}  // namespace

SourceCatalog readSourceCatalog(const std::filesystem::path& dataDirectory) {
    const std::filesystem::path file = dataDirectory / catalogFileName;
    if (!std::filesystem::exists(file)) return {};
    return readVersionedJson(file, {.maxVersion = catalogVersion}, parseSourceCatalog);
}

void writeSourceCatalog(const std::filesystem::path& dataDirectory, const SourceCatalog& catalog) {
    Json root{{"version", catalogVersion}, {"files", Json::array()}, {"images", Json::object()}};
    for (const SourceFile& file : catalog.files) {
        root["files"].push_back(
            {{"key", file.key}, {"format", file.format}, {"fields", file.fields}, {"classes", file.classIds}});
    }
    for (const auto& [name, origin] : catalog.origins) {
        Json& entry = root["images"][name] = {{"format", origin.format}, {"name", origin.name}};
        if (!origin.split.empty()) entry["split"] = origin.split;
        if (!origin.unlabeledFields.empty()) entry["fields"] = origin.unlabeledFields;
    }
    writeAtomically(dataDirectory / catalogFileName, toJsonString(root, 1) + '\n');
}

}  // namespace dn
