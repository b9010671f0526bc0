#include "core/datasets/formats/coco/coco_annotation.h"

#include "core/datasets/formats/common/json_attributes.h"
#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

void addCocoPolygonPart(const Json& numbers, Geometry& geometry) {
    if (!numbers.is_array() || numbers.size() % 2 != 0)
        throw Error(i18n::tr("the polygon is not a list of x, y pairs"));
    if (numbers.size() < 6) return;  // The official COCO files contain such degenerate polygons.
    geometry.kind = GeometryKind::polygon;
    std::vector<PointF>& part = geometry.parts.emplace_back();
    for (std::size_t index = 0; index < numbers.size(); index += 2)
        part.push_back({jsonToNumber(numbers[index]), jsonToNumber(numbers[index + 1])});
}

Geometry parseCocoPolygon(const Json& segmentation) {
    if (!segmentation.is_array()) throw Error(i18n::tr("'segmentation' is neither a list of polygons nor an RLE"));
    Geometry geometry;
    if (segmentation.front().is_array()) {
        for (const Json& part : segmentation) addCocoPolygonPart(part, geometry);
    } else {
        addCocoPolygonPart(segmentation, geometry);
    }
    if (geometry.parts.empty() && !segmentation.front().empty())
        throw Error(i18n::tr("a polygon requires at least 3 points"));
    return geometry;
}

Region parseCocoRle(const Json& rle, Size imageSize) {
    const Json& size = getJsonMember(rle, "size");
    const Json& counts = getJsonMember(rle, "counts");
    const Size rleSize = size.is_array() && size.size() == 2 ? parseDeclaredSize(size[1], size[0], {}) : Size{};
    RunLengths runs;
    if (counts.is_string()) runs = decodeRleString(counts.get_ref<const std::string&>());
    if (counts.is_array()) {
        for (const Json& count : counts) {
            const int run = toInteger(jsonToNumber(count));
            if (run < 0) throw Error(i18n::tr("the RLE has a negative run length ({:.15g})", static_cast<double>(run)));
            runs.push_back(run);
        }
    }
    if (runs.empty() || rleSize.area() == 0) throw Error(i18n::tr("the RLE's 'counts' or 'size' is missing or empty"));
    if (rleSize != imageSize)
        throw Error(i18n::tr("the RLE's size is [{}, {}]; expected the image's [height, width], [{}, {}]",
                             rleSize.height, rleSize.width, imageSize.height, imageSize.width));
    return decodeColumnRuns(runs, imageSize);
}

Geometry parseCocoBox(const Json& box) {
    if (box.empty()) return {};
    if (!box.is_array() || box.size() != 4) throw Error(i18n::tr("'bbox' is not a list of x, y, width and height"));
    const PointF corner{jsonToNumber(box[0]), jsonToNumber(box[1])};
    return makeBoundingBoxGeometry({corner, {corner.x + jsonToNumber(box[2]), corner.y + jsonToNumber(box[3])}});
}

}  // namespace

SourceShape parseCocoAnnotation(Json annotation, std::int64_t position, const SourceFile& file, Size imageSize) {
    if (annotation.contains("segments_info"))
        throw Error(i18n::tr("panoptic annotations are not supported; expected COCO instance annotations"));
    const std::string categoryId = jsonToString(getJsonMember(annotation, "category_id"));
    const auto category = file.classIds.find(categoryId);
    if (category == file.classIds.end()) throw Error(i18n::tr("category {} is not declared", categoryId));
    ObjectRecord object{.classId = category->second,
                        .attributes = parseJsonAttributes(getJsonMember(annotation, "attributes")),
                        .isCrowd = isCocoCrowd(annotation)};
    const Json& segmentation = getJsonMember(annotation, "segmentation");
    if (segmentation.is_object() && !segmentation.empty()) {
        object.region = parseCocoRle(segmentation, imageSize);
    } else {
        if (!segmentation.empty()) object.geometry = parseCocoPolygon(segmentation);
        object.region = fillCornerPolygon(object.geometry.parts, imageSize);
        if (object.geometry.parts.empty()) object.geometry = parseCocoBox(getJsonMember(annotation, "bbox"));
    }
    constexpr std::array<std::string_view, 10> knownKeys{"id",        "image_id",     "category_id", "segmentation",
                                                         "area",      "bbox",         "attributes",  "iscrowd",
                                                         "keypoints", "num_keypoints"};
    const bool hasKeypoints = !getJsonMember(annotation, "keypoints").empty();
    const bool hasOtherFields = hasOtherMembers(annotation, knownKeys);
    return {std::move(object), std::move(annotation), position, {}, hasKeypoints, hasOtherFields};
}

bool isCocoCrowd(const Json& annotation) {
    const std::string flag = jsonToString(getJsonMember(annotation, "iscrowd"));
    return flag == "1" || flag == "true";
}

void setCocoGeometry(Json& annotation, const ObjectRecord& object, bool isPolygon, Size imageSize) {
    Json& segmentation = annotation["segmentation"] = Json::array();
    annotation["area"] = computeArea(object.region);
    if (!isPolygon && !isBoxWithoutMask(object)) {
        const Box box = computeBounds(object.region);
        annotation["bbox"] = {box.x0, box.y0, box.width(), box.height()};
        segmentation = {{"size", {imageSize.height, imageSize.width}},
                        {"counts", encodeRleString(encodeColumnRuns(object.region, imageSize))}};
        return;
    }
    const auto [topLeft, bottomRight] = computeVertexBounds(object.geometry.parts);
    const PointF extent{bottomRight.x - topLeft.x, bottomRight.y - topLeft.y};
    annotation["bbox"] = {topLeft.x, topLeft.y, extent.x, extent.y};
    if (!isPolygon) {
        annotation["area"] = extent.x * extent.y;
        return;
    }
    for (const std::vector<PointF>& part : object.geometry.parts) {
        Json& numbers = segmentation.emplace_back(Json::array());
        for (const PointF& vertex : part) numbers.insert(numbers.end(), {vertex.x, vertex.y});
    }
}

}  // namespace dn
