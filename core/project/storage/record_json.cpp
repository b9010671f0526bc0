#include "core/project/storage/record_json.h"

#include <limits>

#include "core/domain/tr.h"
#include "core/image/objects.h"
#include "core/image/run_lengths.h"
#include "core/platform/stored_json.h"

namespace dn {
namespace {

using Json = nlohmann::json;

template <NamedEnum Enum>
Enum parseEnumField(const Json& entry, const char* field) {
    const std::string name = entry.at(field);
    if (const auto value = parseEnum<Enum>(name)) return *value;
    throw Error(i18n::tr("the field \"{}\" has the unknown value \"{}\"", field, name));
}

Json attributeValueToJson(const AttributeValue& value) {
    return std::visit([](const auto& alternative) { return Json(alternative); }, value);
}

AttributeValue parseAttributeValue(const Json& value) {
    if (value.is_boolean()) return value.get<bool>();
    if (value.is_number()) return value.get<double>();
    return value.get<std::string>();
}

Json geometryToJson(const Geometry& geometry) {
    Json parts = Json::array();
    for (const auto& part : geometry.parts) {
        Json& points = parts.emplace_back(Json::array());
        for (const PointF point : part) points.push_back({point.x, point.y});
    }
    Json entry{{"kind", getEnumName(geometry.kind)}, {"parts", std::move(parts)}};
    if (geometry.width != 0) entry["width"] = geometry.width;
    return entry;
}

Geometry parseGeometry(const Json& entry) {
    Geometry geometry{.kind = parseEnumField<GeometryKind>(entry, "kind"), .width = entry.value("width", 0.0)};
    for (const Json& part : entry.at("parts")) {
        std::vector<PointF>& points = geometry.parts.emplace_back();
        for (const Json& point : part) points.push_back({point.at(0), point.at(1)});
    }
    const std::size_t minPointCount = geometry.kind == GeometryKind::box ? 2 : 1;
    const auto isTooShort = [minPointCount](const auto& part) { return part.size() < minPointCount; };
    if (geometry.parts.empty() || std::ranges::any_of(geometry.parts, isTooShort))
        throw Error(i18n::tr("the geometry has too few points"));
    return geometry;
}

}  // namespace

std::int64_t parseIntegerField(const Json& entry, const char* field, std::int64_t minValue, std::int64_t maxValue) {
    const double value = entry.at(field);
    requireFieldInRange(field, value, static_cast<double>(minValue), static_cast<double>(maxValue));
    return static_cast<std::int64_t>(value);
}

Json regionToJson(const Region& region) {
    const Box box = computeBounds(region);
    return {{"x", box.x0},
            {"y", box.y0},
            {"width", box.width()},
            {"height", box.height()},
            {"counts", encodeRleString(regionToRowRuns(region, box))}};
}

Region parseRegion(const Json& entry, Size imageSize) {
    const auto x = static_cast<int>(parseIntegerField(entry, "x", 0, imageSize.width - 1));
    const auto y = static_cast<int>(parseIntegerField(entry, "y", 0, imageSize.height - 1));
    const Size size{static_cast<int>(parseIntegerField(entry, "width", 1, imageSize.width - x)),
                    static_cast<int>(parseIntegerField(entry, "height", 1, imageSize.height - y))};
    return rowRunsToRegion(decodeRleString(entry.at("counts").get_ref<const std::string&>()),
                           Box::fromSize(size).translated(x, y));
}

Json sourceToJson(const SourceFields& source) { return {{"format", source.format}, {"text", source.text}}; }

SourceFields parseSource(const Json& entry) { return {entry.at("format"), entry.at("text")}; }

Json objectToJson(const ObjectRecord& object) {
    Json entry{{"id", object.id}, {"index", object.index}, {"class", object.classId}, {"zOrder", object.zOrder}};
    if (!object.region.empty()) entry["mask"] = regionToJson(object.region);
    if (object.geometry.kind != GeometryKind::mask) entry["geometry"] = geometryToJson(object.geometry);
    for (const auto& [name, value] : object.attributes) entry["attributes"][name] = attributeValueToJson(value);
    if (object.isCrowd) entry["crowd"] = true;
    if (object.author != Author::unknown) entry["author"] = getEnumName(object.author);
    if (object.isHidden) entry["hidden"] = true;
    if (object.isLocked) entry["locked"] = true;
    if (!object.source.format.empty()) entry["source"] = sourceToJson(object.source);
    if (object.hasSourceGeometry) entry["hasSourceGeometry"] = true;
    return entry;
}

ObjectRecord parseObject(const Json& entry, Size imageSize) {
    constexpr int maxZOrder = 1'000'000'000;
    ObjectRecord object{
        .id = static_cast<RecordId>(parseIntegerField(entry, "id", 1, std::numeric_limits<RecordId>::max() - 1)),
        .index = static_cast<ObjectId>(parseIntegerField(entry, "index", 1, maxObjects)),
        .classId = static_cast<ClassId>(parseIntegerField(entry, "class", 0, ignoreId)),
        .zOrder = static_cast<int>(parseIntegerField(entry, "zOrder", -maxZOrder, maxZOrder)),
        .isCrowd = entry.value("crowd", false),
        .isHidden = entry.value("hidden", false),
        .isLocked = entry.value("locked", false),
        .hasSourceGeometry = entry.value("hasSourceGeometry", false)};
    if (entry.contains("mask")) object.region = parseRegion(entry["mask"], imageSize);
    if (entry.contains("geometry")) object.geometry = parseGeometry(entry["geometry"]);
    if (entry.contains("attributes")) {
        for (const auto& [name, value] : entry["attributes"].get_ref<const Json::object_t&>())
            object.attributes[name] = parseAttributeValue(value);
    }
    if (entry.contains("author")) object.author = parseEnumField<Author>(entry, "author");
    if (entry.contains("source")) object.source = parseSource(entry["source"]);
    return object;
}

Json attributeDefinitionToJson(const AttributeDefinition& definition) {
    Json entry{{"name", definition.name}, {"type", getEnumName(definition.type)}};
    if (!definition.choices.empty()) entry["choices"] = definition.choices;
    if (definition.defaultValue) entry["default"] = attributeValueToJson(*definition.defaultValue);
    return entry;
}

AttributeDefinition parseAttributeDefinition(const Json& entry) {
    AttributeDefinition definition{entry.at("name"), parseEnumField<AttributeType>(entry, "type"),
                                   entry.value("choices", std::vector<std::string>())};
    if (entry.contains("default")) definition.defaultValue = parseAttributeValue(entry["default"]);
    return definition;
}

}  // namespace dn
