#include <format>
#include <set>

#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/id_allocator.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shape_writer.h"
#include "core/datasets/formats/labelme/labelme.h"
#include "core/io/png_encoder.h"
#include "core/platform/base64.h"

namespace dn {
namespace {

Json makeLabelmeGeometry(const char* type, const std::vector<PointF>& points) {
    Json pairs = Json::array();
    for (const PointF& point : points) pairs.push_back({numberToJson(point.x), numberToJson(point.y)});
    return {{"shape_type", type}, {"points", std::move(pairs)}, {"mask", nullptr}};
}

std::vector<Json> makeLabelmePolygons(const std::vector<std::vector<PointF>>& parts) {
    std::vector<Json> polygons;
    polygons.reserve(parts.size());
    for (const std::vector<PointF>& part : parts) polygons.push_back(makeLabelmeGeometry("polygon", part));
    return polygons;
}

/// Returns editable polygons if they reproduce the pixels exactly, and otherwise a mask shape.
std::vector<Json> traceLabelmeShapes(const Region& region) {
    if (region.empty()) return {};
    const ShapeContours contours = traceCenterContours(region);
    if (!contours.hasHoles && std::ranges::all_of(contours.parts, [](const auto& part) { return part.size() >= 3; }))
        return makeLabelmePolygons(contours.parts);
    CroppedMask shape = regionToMask(region, computeBounds(region));
    std::ranges::replace(shape.mask.pixels(), std::uint8_t{255}, std::uint8_t{1});
    const Box& box = shape.box;
    Json geometry = makeLabelmeGeometry("mask", {PointF(box.x0, box.y0), PointF(box.x1 - 1, box.y1 - 1)});
    geometry["mask"] = toBase64(encodeGrayscale(shape.mask));
    return std::vector<Json>(1, geometry);
}

/// A flag goes into "flags", unless the source has it in "attributes".
void updateLabelmeAttributes(Json& shape, const Attributes& attributes) {
    Attributes flags;
    Attributes others;
    for (const auto& [name, value] : attributes) {
        const bool isFlag = std::holds_alternative<bool>(value) && !getJsonMember(shape, "attributes").contains(name);
        (isFlag ? flags : others)[name] = value;
    }
    updateJsonAttributes(shape, "flags", flags);
    updateJsonAttributes(shape, "attributes", others);
}

/// Returns the shapes in z-order. The parts of a group return to their own positions between the other shapes, unless
/// the objects were reordered.
Json orderLabelmeShapes(const ExportImage& image, std::vector<std::vector<Json>> shapesByObject) {
    const auto getLastPosition = [](const ExportShape& shape) {
        return shape.source ? shape.source->positions.back() : shape.position;
    };
    const bool hasSourceOrder = std::ranges::is_sorted(image.shapes, {}, getLastPosition);
    std::multimap<std::int64_t, Json> shapesByPosition;
    for (std::size_t index = 0; index < image.shapes.size(); ++index) {
        const ExportShape& shape = image.shapes[index];
        for (std::size_t part = 0; part < shapesByObject[index].size(); ++part) {
            const std::int64_t position =
                shape.hasSourceGeometry() ? shape.source->positions[part] : getLastPosition(shape);
            shapesByPosition.emplace(hasSourceOrder ? position : 0, std::move(shapesByObject[index][part]));
        }
    }
    Json shapes = Json::array();
    for (auto& [position, shape] : shapesByPosition) shapes.push_back(std::move(shape));
    return shapes;
}

class LabelmeWriter : public ShapeWriter {
public:
    explicit LabelmeWriter(const ExportContext& context)
        : ShapeWriter(context,
                      {.zOrder = true, .attributes = true, .polylinesAndPoints = true, .ignoredPixels = true}) {}

    void addImage(const ExportEntry& entry, ExportImage image) override {
        IdAllocator groupIds;
        for (const ExportShape& shape : image.shapes) {
            if (shape.source) groupIds.reserve(jsonToString(getJsonMember(shape.source->annotations[0], "group_id")));
        }
        std::set<std::pair<ClassId, std::string>> usedGroups;
        std::vector<std::vector<Json>> shapesByObject;
        for (const ExportShape& shape : image.shapes) {
            std::vector<Json>& parts = shapesByObject.emplace_back(makeShapes(entry, shape));
            if (parts.empty()) continue;
            // Shapes with equal labels and groups are one object.
            const ClassId classId = shape.object->classId;
            const std::string group = jsonToString(getJsonMember(parts.front(), "group_id"));
            const bool needsNewGroup = group.empty() ? classId != ignoreId && (!shape.source || parts.size() > 1)
                                                     : !usedGroups.emplace(classId, group).second;
            if (!needsNewGroup) continue;
            for (const std::int64_t newGroup = groupIds.allocate(); Json& part : parts) part["group_id"] = newGroup;
        }
        Json file = image.source ? image.source->fields : Json{{"version", "5.4.1"}, {"flags", Json::object()}};
        if (!image.source) file.update({{"imageHeight", entry.size.height}, {"imageWidth", entry.size.width}});
        file["shapes"] = orderLabelmeShapes(image, std::move(shapesByObject));
        file["imagePath"] = getFileName(entry.name);
        file["imageData"] = nullptr;
        copyImage(entry, joinRelativePath(entry.splitDirectory, entry.name));
        writeFile(joinRelativePath(entry.splitDirectory, entry.stem + ".json"), toJsonString(file));
    }

    void finish(std::span<const ExportEntry> /*added*/) override {
        std::string names = std::format("{}\n_background_\n", ignoreLabel);
        for (const ClassInfo& info : classes()) names += info.id == backgroundClassId() ? "" : info.name + '\n';
        writeFile("labels.txt", names);
        writeFile("labelmap.txt", formatLabelMapFile(classes(), false));
    }

private:
    std::vector<Json> makeShapes(const ExportEntry& entry, const ExportShape& shape) const {
        Json first = shape.source ? shape.source->annotations[0]
                                  : Json{{"group_id", nullptr}, {"description", ""}, {"flags", Json::object()}};
        const bool areAttributesChanged = parseLabelmeAttributes(first) != shape.object->attributes;
        first.erase(labelmeHasMaskKey);
        first.erase(labelmeStrokeWidthKey);
        std::vector<Json> parts = shape.hasSourceGeometry() ? shape.source->annotations.get<std::vector<Json>>()
                                                            : makeGeometries(entry, shape);
        for (Json& part : parts) {
            if (!shape.hasSourceGeometry()) part.insert(first.cbegin(), first.cend());
            part["label"] = chooseLabel(shape.object->classId, jsonToString(getJsonMember(part, "label")));
            if (areAttributesChanged) updateLabelmeAttributes(part, shape.object->attributes);
        }
        return parts;
    }

    std::vector<Json> makeGeometries(const ExportEntry& entry, const ExportShape& shape) const {
        const ObjectRecord& object = *shape.object;
        if (const std::optional<Json> geometry = makeUnfilledGeometry(entry, object))
            return std::vector<Json>(1, *geometry);
        if (keepsPolygon(entry, shape, [&] { return fillPixelPolygon(object.geometry.parts, entry.size); }))
            return makeLabelmePolygons(object.geometry.parts);
        return isPreview() ? std::vector<Json>() : traceLabelmeShapes(object.region);
    }

    /// Returns the shape of a box, a polyline or points, unless the object has other pixels than that shape.
    std::optional<Json> makeUnfilledGeometry(const ExportEntry& entry, const ObjectRecord& object) const {
        const Geometry& geometry = object.geometry;
        if (!isBoxWithoutMask(object) && !isPolylineOrPoints(geometry)) return std::nullopt;
        const std::vector<PointF>& points = geometry.parts.front();
        const char* type = geometry.kind == GeometryKind::polyline ? "linestrip" : "points";
        if (points.size() == 1) type = "point";
        Json shape = makeLabelmeGeometry(geometry.kind == GeometryKind::box ? "rectangle" : type, points);
        if (object.region.empty()) {
            shape[labelmeHasMaskKey] = false;
        } else if (points.size() == 1 && geometry.kind == GeometryKind::polyline) {
            return std::nullopt;
        } else if (strokeLabelmeGeometry(geometry, entry.size) != object.region) {
            if (strokeGeometry(geometry, entry.size) != object.region) return std::nullopt;
            shape[labelmeStrokeWidthKey] = geometry.width;
            addLoss(entry, Loss::strokeWidth);
        }
        return std::optional<Json>(std::in_place, std::move(shape));
    }
};

}  // namespace

DatasetFormat makeLabelmeFormat() { return {labelmeFormatName, "labelme", readLabelme, makeWriter<LabelmeWriter>}; }

}  // namespace dn
