#include "core/datasets/formats/cvat/cvat_geometry.h"

#include <cmath>
#include <format>
#include <numbers>

#include "core/datasets/formats/common/shape_rasterizer.h"
#include "core/datasets/formats/common/shapes.h"
#include "core/datasets/formats/cvat/cvat_xml.h"
#include "core/domain/join.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {
namespace {

double readNumberAttribute(pugi::xml_node node, const char* attribute) {
    return parseNumber(node.attribute(attribute).value());
}

std::vector<double> readNumberListAttribute(pugi::xml_node node, const char* attribute) {
    std::vector<double> numbers;
    for (const std::string& word : splitText(node.attribute(attribute).value(), ",; "))
        numbers.push_back(parseNumber(word));
    return numbers;
}

/// A skeleton has its points in child elements.
std::vector<PointF> readCvatPoints(pugi::xml_node shape) {
    std::vector<double> numbers = readNumberListAttribute(shape, "points");
    for (const pugi::xml_node node : shape.children("points"))
        numbers.append_range(readNumberListAttribute(node, "points"));
    if (numbers.size() % 2 != 0) throw Error(i18n::tr("'points' is not a list of x, y pairs"));
    if (numbers.empty()) throw Error(i18n::tr("'points' is missing or empty"));
    std::vector<PointF> points;
    for (std::size_t index = 0; index < numbers.size(); index += 2)
        points.push_back({numbers[index], numbers[index + 1]});
    return points;
}

/// Rotates `offsets` by the shape's angle, and adds `center`.
std::vector<PointF> applyCvatRotation(pugi::xml_node shape, PointF center, std::vector<PointF> offsets) {
    const double rotation =
        shape.attribute("rotation").empty() ? 0 : readNumberAttribute(shape, "rotation") * std::numbers::pi / 180;
    for (PointF& vertex : offsets) {
        vertex = {center.x + vertex.x * std::cos(rotation) - vertex.y * std::sin(rotation),
                  center.y + vertex.x * std::sin(rotation) + vertex.y * std::cos(rotation)};
    }
    return offsets;
}

/// A rotated box is represented by its axis-aligned bounds.
Geometry readCvatBox(pugi::xml_node shape) {
    const PointF low{readNumberAttribute(shape, "xtl"), readNumberAttribute(shape, "ytl")};
    const PointF high{readNumberAttribute(shape, "xbr"), readNumberAttribute(shape, "ybr")};
    if (shape.attribute("rotation").as_double() == 0) return makeBoundingBoxGeometry({low, high});
    const PointF half{(high.x - low.x) / 2, (high.y - low.y) / 2};
    return makeBoundingBoxGeometry(applyCvatRotation(shape, {low.x + half.x, low.y + half.y},
                                                     {{-half.x, -half.y}, {half.x, -half.y}, half, {-half.x, half.y}}));
}

Region fillCvatEllipse(pugi::xml_node shape, Size imageSize) {
    constexpr int segmentCount = 360;
    const PointF radii{readNumberAttribute(shape, "rx"), readNumberAttribute(shape, "ry")};
    std::vector<PointF> polygon;
    for (int segment = 0; segment < segmentCount; ++segment) {
        const double angle = 2 * std::numbers::pi * segment / segmentCount;
        polygon.push_back({radii.x * std::cos(angle), radii.y * std::sin(angle)});
    }
    polygon = applyCvatRotation(shape, {readNumberAttribute(shape, "cx"), readNumberAttribute(shape, "cy")}, polygon);
    return fillCornerPolygon({&polygon, 1}, imageSize);
}

Region fillCvatMask(pugi::xml_node shape, Size imageSize) {
    RunLengths runs;
    for (const double run : readNumberListAttribute(shape, "rle")) {
        if (run < 0) throw Error(i18n::tr("the RLE has a negative run length ({:.15g})", run));
        runs.push_back(toInteger(run));
    }
    const auto readInteger = [&](const char* attribute) { return toInteger(readNumberAttribute(shape, attribute)); };
    const Box box = Box::fromSize({readInteger("width"), readInteger("height")})
                        .translated(readInteger("left"), readInteger("top"));
    return fillRowRuns(runs, box, imageSize);
}

void resetCvatGeometry(pugi::xml_node shape, const char* type) {
    shape.set_name(type);
    for (const char* name : {"points", "rle", "left", "top", "width", "height", "xtl", "ytl", "xbr", "ybr", "cx", "cy",
                             "rx", "ry", "rotation", cvatStrokeWidthAttribute})
        shape.remove_attribute(name);
    while (shape.remove_child("points")) continue;
}

std::string formatCvatPoints(std::span<const PointF> points) {
    std::string text;
    for (const PointF& point : points) text += std::format("{}{},{}", text.empty() ? "" : ";", point.x, point.y);
    return text;
}

void appendNumberAttribute(pugi::xml_node shape, const char* name, double value) {
    shape.append_attribute(name) = std::format("{}", value).c_str();
}

}  // namespace

bool isCvatShape(pugi::xml_node element) {
    constexpr std::array<std::string_view, 7> types{"polygon",  "mask",   "box",     "ellipse",
                                                    "polyline", "points", "skeleton"};
    return std::ranges::contains(types, std::string_view(element.name()));
}

ObjectRecord parseCvatGeometry(pugi::xml_node shape, Size imageSize) {
    const std::string_view type = shape.name();
    if (type == "mask") return {.region = fillCvatMask(shape, imageSize)};
    if (type == "ellipse") return {.region = fillCvatEllipse(shape, imageSize)};
    if (type == "box") return {.geometry = readCvatBox(shape)};
    Geometry geometry{GeometryKind::polygon, {readCvatPoints(shape)}};
    if (type == "polygon") return {.region = fillCornerPolygon(geometry.parts, imageSize), .geometry = geometry};
    geometry.kind = type == "polyline" ? GeometryKind::polyline : GeometryKind::points;
    if (!shape.attribute(cvatStrokeWidthAttribute).empty())
        geometry.width = readNumberAttribute(shape, cvatStrokeWidthAttribute);
    return {.region = strokeGeometry(geometry, imageSize), .geometry = geometry};
}

void setCvatMask(pugi::xml_node shape, const Region& region) {
    resetCvatGeometry(shape, "mask");
    const Box box = computeBounds(region);
    shape.append_attribute("rle") = join(regionToRowRuns(region, box), ", ").c_str();
    shape.append_attribute("left") = box.x0;
    shape.append_attribute("top") = box.y0;
    shape.append_attribute("width") = box.width();
    shape.append_attribute("height") = box.height();
}

void setCvatPolygon(pugi::xml_node shape, const std::vector<PointF>& vertices) {
    resetCvatGeometry(shape, "polygon");
    shape.append_attribute("points") = formatCvatPoints(vertices).c_str();
}

void setCvatOutline(pugi::xml_node shape, const Geometry& geometry, bool hasPixels) {
    const std::vector<PointF>& points = geometry.parts.front();
    const auto nodes = shape.children("points");
    if (geometry.kind == GeometryKind::points && std::distance(nodes.begin(), nodes.end()) == std::ssize(points)) {
        for (std::size_t index = 0; const pugi::xml_node node : nodes)
            ensureXmlAttribute(node, "points") = formatCvatPoints({&points[index++], 1}).c_str();
        shape.remove_attribute(cvatStrokeWidthAttribute);
    } else if (geometry.kind == GeometryKind::box) {
        resetCvatGeometry(shape, "box");
        const auto [low, high] = computeVertexBounds(geometry.parts);
        for (const auto& [name, value] : {std::pair("xtl", low.x), {"ytl", low.y}, {"xbr", high.x}, {"ybr", high.y}})
            appendNumberAttribute(shape, name, value);
    } else {
        resetCvatGeometry(shape, geometry.kind == GeometryKind::polyline && points.size() > 1 ? "polyline" : "points");
        shape.append_attribute("points") = formatCvatPoints(points).c_str();
    }
    if (hasPixels) appendNumberAttribute(shape, cvatStrokeWidthAttribute, geometry.width);
}

}  // namespace dn
