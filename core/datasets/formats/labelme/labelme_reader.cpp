#include <cmath>
#include <ranges>

#include "core/datasets/dataset_source.h"
#include "core/datasets/formats/common/class_list.h"
#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/layer_builder.h"
#include "core/datasets/formats/common/relative_paths.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/labelme/labelme.h"
#include "core/datasets/item_layers.h"
#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/io/mask_file.h"
#include "core/platform/base64.h"
#include "core/platform/text.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

std::string getShapeLabel(const Json& shape) { return normalizeName(jsonToString(getJsonMember(shape, "label"))); }

std::vector<PointF> parseShapePoints(const Json& shape) {
    std::vector<PointF> points;
    for (const Json& point : getJsonMember(shape, "points")) {
        if (!point.is_array() || point.size() != 2) throw Error(i18n::tr("'points' is not a list of x, y pairs"));
        points.push_back({jsonToNumber(point[0]), jsonToNumber(point[1])});
    }
    if (points.empty()) throw Error(i18n::tr("'points' is missing or empty"));
    return points;
}

Region decodeLabelmeMask(const Json& shape, PointF topLeft, Size size) {
    StoredMask mask = decodeStoredMask(fromBase64(jsonToString(getJsonMember(shape, "mask"))));
    if (mask.kind == StoredMask::Kind::color) {
        for (std::uint16_t& value : mask.values.pixels()) value = mask.palette[value] == Rgb{} ? 0 : 1;
    }
    return fillPixelMask(mask.values, topLeft, size);
}

ObjectRecord parseLabelmeStroke(const Json& shape, GeometryKind kind, const std::vector<PointF>& points, Size size) {
    const Json& width = getJsonMember(shape, labelmeStrokeWidthKey);
    const Geometry geometry{kind, {points}, width.is_null() ? labelmeStrokeWidth : jsonToNumber(width)};
    return {.region = width.is_null() ? strokeLabelmeGeometry(geometry, size) : strokeGeometry(geometry, size),
            .geometry = geometry};
}

/// Returns a record with only the pixels and the geometry set.
ObjectRecord parseLabelmeGeometry(const Json& shape, Size size) {
    const std::string type = jsonToString(getJsonMember(shape, "shape_type"));
    const std::vector<PointF> points = parseShapePoints(shape);
    const auto makePolygon = [size](const std::vector<PointF>& vertices) -> ObjectRecord {
        return {.region = fillPixelPolygon({&vertices, 1}, size), .geometry = {GeometryKind::polygon, {vertices}}};
    };
    if (type.empty() || type == "polygon" || type == "oriented_rectangle" || type == "rotation" ||
        type == "quadrilateral")
        return makePolygon(points);
    if (type == "point" || type == "points") return parseLabelmeStroke(shape, GeometryKind::points, points, size);
    if (points.size() < 2) throw Error(i18n::tr("a {} requires 2 points", type));
    if (type == "line" || type == "linestrip") return parseLabelmeStroke(shape, GeometryKind::polyline, points, size);
    const auto [low, high] = computeVertexBounds({&points, 1});
    if (type == "rectangle" && getJsonMember(shape, labelmeHasMaskKey) == Json(false))
        return {.geometry = makeBoundingBoxGeometry(points)};
    if (type == "rectangle") return makePolygon({low, {high.x, low.y}, high, {low.x, high.y}});
    if (type == "mask") return {.region = decodeLabelmeMask(shape, low, size)};
    if (type != "circle") throw Error(i18n::tr("unknown shape_type \"{}\"", type));
    return {.region = fillPixelDisc(points[0], std::hypot(points[1].x - points[0].x, points[1].y - points[0].y), size)};
}

SourceShape parseLabelmeShape(const Json& shape, int position, const ClassNameResolver& classes, Size size) {
    ObjectRecord object = parseLabelmeGeometry(shape, size);
    if (getJsonMember(shape, labelmeHasMaskKey) == Json(false)) object.region.clear();
    object.classId = classes.getClassId(getShapeLabel(shape));
    object.zOrder = position;
    object.attributes = parseLabelmeAttributes(shape);
    constexpr std::array<std::string_view, 9> knownKeys{"label",      "points",          "group_id",
                                                        "shape_type", "flags",           "attributes",
                                                        "mask",       labelmeHasMaskKey, labelmeStrokeWidthKey};
    return {.object = std::move(object),
            .annotation = shape,
            .position = position,
            .group = jsonToString(getJsonMember(shape, "group_id")),
            .hasOtherFields = hasOtherMembers(shape, knownKeys)};
}

/// Parses the file again on demand, so that memory use does not grow with the number of images.
LabelLayers loadLabelmeFile(const fs::path& file, const std::string& image, Size size, const ClassNameResolver& classes,
                            Diagnostics& diagnostics) {
    LayerBuilder builder(labelmeFormatName, diagnostics, file, image);
    int shapeNumber = 0;
    Json header = parseJsonStreaming(file, {"shapes"}, [&](const std::string& /*key*/, const Json& shape) {
        builder.addShape(i18n::tr("shape {} (\"{}\")", ++shapeNumber, getShapeLabel(shape)),
                         [&] { return parseLabelmeShape(shape, shapeNumber, classes, size); });
    });
    Size declaredSize;
    try {
        declaredSize =
            parseDeclaredSize(getJsonMember(header, "imageWidth"), getJsonMember(header, "imageHeight"), size);
    } catch (const Error& error) {
        throw Error(file, error.message());
    }
    requireSameSize(file, image, declaredSize, size);
    if (!header.is_object()) header = Json::object();
    for (const char* key : {"shapes", "imageData", "imagePath"}) header.erase(key);
    const std::size_t flagCount = std::ranges::count(getJsonMember(header, "flags"), Json(true));
    return builder.finish(size, classes.defaultClassId(), {.fields = std::move(header), .tagCount = flagCount});
}

fs::path findLabelmeImage(const std::string& name, const std::string& declaredPath, DatasetSource& source) {
    // `imagePath` is stale if the annotation and the image were moved or renamed together.
    const std::string nameFromStem = getFileName(stripExtension(name)) + fs::path(declaredPath).extension().string();
    fs::path file;
    for (const std::string& candidate : {declaredPath, getFileName(declaredPath), nameFromStem, declaredPath}) {
        file = source.findImage(candidate, {source.root() / fs::path(name).parent_path()}, {});
        if (std::error_code ignored; fs::is_regular_file(file, ignored)) break;
    }
    return file;
}

DatasetItem makeLabelmeItem(const std::string& name, const Json& header, DatasetSource& source) {
    const std::string declaredPath = toForwardSlashes(jsonToString(getJsonMember(header, "imagePath")));
    const std::string directory = fs::path(name).parent_path().generic_string();
    const fs::path file = findLabelmeImage(name, declaredPath, source);
    // A project that imports its own directory displays the image file, so its embedded copy is not needed.
    std::error_code ignored;
    const bool isProjectImage = hasImageExtension(file) && fs::is_regular_file(file, ignored) &&
                                fs::equivalent(source.options().imageDirectory, source.root(), ignored);
    const std::string embeddedBytes =
        isProjectImage ? "" : fromBase64(jsonToString(getJsonMember(header, "imageData")));
    if (embeddedBytes.empty()) return {joinRelativePath(directory, file.filename().string()), file};
    const char* extension = embeddedBytes.starts_with("\xFF\xD8") ? ".jpg" : ".png";
    const std::string image = hasImageExtension(declaredPath) ? joinRelativePath(directory, getFileName(declaredPath))
                                                              : stripExtension(name) + extension;
    return {image, source.storeEmbeddedImage(image, embeddedBytes)};
}

}  // namespace

Attributes parseLabelmeAttributes(const Json& shape) {
    Attributes attributes = parseJsonAttributes(getJsonMember(shape, "attributes"));
    attributes.merge(parseJsonAttributes(getJsonMember(shape, "flags")));
    return attributes;
}

Region strokeLabelmeGeometry(const Geometry& geometry, Size imageSize) {
    if (geometry.kind == GeometryKind::polyline)
        return strokePixelPath(geometry.parts.front(), labelmeStrokeWidth, imageSize);
    Region region;
    for (const PointF& point : geometry.parts.front())
        region.append_range(fillPixelDisc(point, labelmeStrokeWidth / 2, imageSize));
    return normalizeRegion(std::move(region));
}

std::optional<DatasetIndex> readLabelme(DatasetSource& source) {
    const std::vector<std::string> names = source.findFilesWithSuffix(".json");
    std::map<std::string, std::vector<AttributeDefinition>> attributesByLabel;
    const auto addLabel = [&attributesByLabel](const std::string& /*key*/, const Json& shape) {
        if (const std::string label = getShapeLabel(shape); !label.empty())
            declareAttributes(attributesByLabel[label], parseLabelmeAttributes(shape));
    };
    std::vector<std::pair<DatasetItem, fs::path>> itemsWithFiles;
    std::int64_t doneCount = 0;
    for (const std::string& name : names) {
        source.task().reportProgress(i18n::tr("Reading annotations"), doneCount++, std::ssize(names));
        try {
            const Json header = parseJsonStreaming(source.root() / name, {"shapes"}, addLabel);
            if (header.contains("shapes"))
                itemsWithFiles.emplace_back(makeLabelmeItem(name, header, source), source.root() / name);
        } catch (const StorageError&) {
            throw;
        } catch (const Error& error) {
            source.diagnostics()->addProblem(error.message());
        }
    }
    if (itemsWithFiles.empty()) return std::nullopt;

    const auto classes = std::make_shared<const ClassNameResolver>(
        source, std::vector<std::string>(std::from_range, attributesByLabel | std::views::keys));
    DatasetIndex datasetIndex{.classes = classes->table(), .allowsOverlap = true};
    for (const auto& [label, definitions] : attributesByLabel) {
        if (!definitions.empty()) datasetIndex.attributes[classes->getClassId(label)] = definitions;
    }
    for (auto& [item, file] : itemsWithFiles) {
        item.origin = ImageOrigin{labelmeFormatName};
        setLayerLoader(item, findBackgroundId(classes->table()),
                       [file = file, image = item.name, classes, diagnostics = source.diagnostics()](Size size) {
                           return loadLabelmeFile(file, image, size, *classes, *diagnostics);
                       });
        datasetIndex.items.push_back(std::move(item));
    }
    return datasetIndex;
}

}  // namespace dn
