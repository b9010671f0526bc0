#include "core/datasets/formats/coco/coco_header.h"

#include "core/datasets/formats/coco/coco_file.h"
#include "core/datasets/formats/common/id_allocator.h"
#include "core/domain/tr.h"

namespace dn {
namespace {

std::string getIdText(const Json& entry) { return jsonToString(getJsonMember(entry, "id")); }

std::int64_t findUnusedId(const Json& entries) {
    IdAllocator ids;
    for (const Json& entry : entries) ids.reserve(getIdText(entry));
    return ids.allocate();
}

}  // namespace

CocoCategories::CocoCategories(const ClassTable& classes, const std::vector<SourceFile>& files) {
    for (const SourceFile& file : files) addSourceCategories(classes, file);
    const std::optional<ClassId> background = findBackgroundId(classes);
    const int idOffset = findClassIndexById(classes, 0) && background != 0 ? 1 : 0;
    hasShiftedIds_ = idOffset != 0 && files.empty();
    for (const ClassInfo& info : classes) {
        if (info.id == background || idByClass_.contains(info.id)) continue;
        addCategory({{"id", info.id + idOffset}, {"name", info.name}, {"supercategory", ""}}, info.id);
    }
}

void CocoCategories::addSourceCategories(const ClassTable& classes, const SourceFile& file) {
    const std::map<ClassId, Json> earlierIds = idByClass_;
    const Json fields = parseJson(file.fields);
    for (Json category : getJsonMember(getJsonMember(fields, "root"), "categories")) {
        const std::string id = getIdText(category);
        const auto entry = file.classIds.find(id);
        if (!category.is_object() || entry == file.classIds.end()) continue;
        const ClassId classId = entry->second;
        const std::optional<int> index = findClassIndexById(classes, classId);
        if (!index && classId != ignoreId) continue;
        const bool isBackground =
            index == findBackgroundIndex(classes) && isSameClassName(getCocoCategoryName(category), "background");
        if (index && !isBackground && getCocoCategoryName(category) != classes[*index].name)
            category["name"] = classes[*index].name;
        const auto owner = classIdByCategoryId_.find(id);
        Json exportedId = getJsonMember(category, "id");
        if (owner == classIdByCategoryId_.end() || owner->second != classId)
            exportedId = earlierIds.contains(classId) ? earlierIds.at(classId) : addCategory(category, classId);
        categoriesByFileAndId_[{file.key, id}] = {classId, std::move(exportedId)};
    }
}

Json CocoCategories::addCategory(Json category, ClassId classId) {
    if (classIdByCategoryId_.contains(getIdText(category))) category["id"] = findUnusedId(categories_);
    classIdByCategoryId_[getIdText(category)] = classId;
    // The last category of a name gets the new objects: Roboflow lists an unused supercategory of that name first.
    return idByClass_[classId] = categories_.emplace_back(std::move(category))["id"];
}

Json CocoCategories::getId(ClassId classId, const std::string& fileKey, const Json& sourceId) const {
    const auto source = categoriesByFileAndId_.find({fileKey, jsonToString(sourceId)});
    if (source != categoriesByFileAndId_.end() && source->second.classId == classId)
        return jsonToString(source->second.id) == jsonToString(sourceId) ? sourceId : source->second.id;
    const auto category = idByClass_.find(classId);
    if (category == idByClass_.end()) throw Error(i18n::tr("the project has no class {}", classId));
    return category->second;
}

void CocoHeader::addImage(const SourceFile& file, Json& image) {
    const auto [entry, isNewFile] = changedLicenseIdsByFile_.try_emplace(file.key);
    if (isNewFile) {
        const Json root = getJsonMember(parseJson(file.fields), "root");
        if (root_.is_null() && root.is_object()) root_ = root;
        if (root.is_object()) root_.insert(root.begin(), root.end());
        entry->second = mergeLicenses(getJsonMember(root, "licenses"));
    }
    const auto changedId = entry->second.find(jsonToString(getJsonMember(image, "license")));
    if (changedId != entry->second.end()) image["license"] = changedId->second;
}

std::map<std::string, Json> CocoHeader::mergeLicenses(const Json& licenses) {
    std::map<std::string, Json> changedIds;
    if (!licenses.is_array() || !root_["licenses"].is_array()) return changedIds;
    Json& merged = root_["licenses"];
    for (Json license : licenses) {
        if (std::ranges::contains(merged, license)) continue;
        if (license.is_object() && std::ranges::contains(merged, getIdText(license), getIdText)) {
            const std::string id = getIdText(license);
            changedIds[id] = license["id"] = std::max(findUnusedId(merged), findUnusedId(licenses));
        }
        merged.push_back(std::move(license));
    }
    return changedIds;
}

Json CocoHeader::build(const CocoCategories& categories) const {
    Json root = root_.is_null() ? Json{{"info", Json::object()}, {"licenses", Json::array()}} : root_;
    root["categories"] = categories.list();
    return root;
}

}  // namespace dn
