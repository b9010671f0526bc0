#include "core/project/editing/vertices.h"

#include <cmath>
#include <limits>

#include "core/domain/tr.h"
#include "core/image/polygon_fill.h"
#include "core/project/editing/paint.h"
#include "core/project/editing/region.h"

namespace dn {
namespace {

/// Like a part of `geometry`, but with four corners for a box.
std::vector<PointF> listCorners(const Geometry& geometry, int part) {
    const std::vector<PointF>& points = geometry.parts[part];
    if (geometry.kind != GeometryKind::box) return points;
    return {points[0], {points[1].x, points[0].y}, points[1], {points[0].x, points[1].y}};
}

/// Calls `visit(from, to, part, index of to)` for each edge. A point without a predecessor has an edge to itself.
template <class Visitor>
void forEachEdge(const Geometry& geometry, Visitor visit) {
    const bool isClosed = geometry.kind == GeometryKind::polygon || geometry.kind == GeometryKind::box;
    for (int part = 0; part < std::ssize(geometry.parts); ++part) {
        const std::vector<PointF> corners = listCorners(geometry, part);
        for (int index = 0; index < std::ssize(corners); ++index) {
            const PointF previous = index > 0 ? corners[index - 1] : isClosed ? corners.back() : corners[index];
            visit(geometry.kind == GeometryKind::points ? corners[index] : previous, corners[index], part, index);
        }
    }
}

}  // namespace

std::vector<VertexHandle> listVertexHandles(const Geometry& geometry) {
    std::vector<VertexHandle> handles;
    forEachEdge(geometry, [&](PointF from, PointF to, int part, int index) {
        handles.push_back({to, part, index});
        if (geometry.kind == GeometryKind::box || from == to) return;
        const PointF midpoint{(from.x + to.x) / 2, (from.y + to.y) / 2};
        handles.push_back({midpoint, part, index, true, std::hypot(to.x - from.x, to.y - from.y)});
    });
    return handles;
}

Geometry moveVertex(Geometry geometry, const VertexHandle& handle, PointF position) {
    if (geometry.kind == GeometryKind::box) {
        const PointF opposite = listCorners(geometry, 0)[(handle.index + 2) % 4];
        const auto makeRange = [](double fixed, double moved) -> std::pair<double, double> {
            return std::minmax({fixed, std::abs(moved - fixed) >= 1 ? moved : fixed + (fixed >= 1 ? -1 : 1)});
        };
        const auto [x0, x1] = makeRange(opposite.x, position.x);
        const auto [y0, y1] = makeRange(opposite.y, position.y);
        return makeBoxGeometry({x0, y0}, {x1, y1});
    }
    std::vector<PointF>& points = geometry.parts[handle.part];
    if (handle.isMidpoint) points.insert(points.begin() + handle.index, position);
    points[handle.index] = position;
    return geometry;
}

Geometry removeVertex(Geometry geometry, const VertexHandle& handle) {
    std::vector<PointF>& points = geometry.parts[handle.part];
    const int minCount = geometry.kind == GeometryKind::polygon ? 3 : 2;
    if (std::ssize(points) > minCount) {
        points.erase(points.begin() + handle.index);
    } else if (geometry.parts.size() > 1) {
        geometry.parts.erase(geometry.parts.begin() + handle.part);
    } else {
        throw Error(i18n::tr("this shape needs at least {} vertices", minCount));
    }
    return geometry;
}

Region rasterizeGeometry(const Geometry& geometry, Size imageSize) {
    Region region;
    if (geometry.kind == GeometryKind::polyline || geometry.kind == GeometryKind::points) {
        forEachEdge(geometry, [&](PointF from, PointF to, int /*part*/, int /*index*/) {
            region.append_range(rasterizeStroke(from, to, geometry.width, imageSize));
        });
    } else {
        for (int part = 0; part < std::ssize(geometry.parts); ++part)
            region.append_range(rasterizePolygon(listCorners(geometry, part), imageSize));
    }
    return normalizeRegion(std::move(region));
}

LabelChange makeGeometryChange(const LabelEditor& editor, ProjectSettings settings, const ObjectPtr& object,
                               Geometry geometry) {
    if (geometry == object->geometry) return {};
    if (object->region.empty()) {
        ObjectRecord edited = *object;
        edited.setGeometry(std::move(geometry), {}, Author::person);
        LabelChange change;
        change.replaceObject(object, std::move(edited));
        return change;
    }
    const Region oldRegion = rasterizeGeometry(object->geometry, editor.size());
    Region region = rasterizeGeometry(geometry, editor.size());
    if (geometry.kind == GeometryKind::polyline) {
        region = uniteRegions(region, subtractRegion(object->region, oldRegion));  // Painted beside the line.
    } else {
        // An importer's fill rule differs along the whole outline, which must not count as entering a neighbor.
        const Region gainedRegion = subtractRegion(subtractRegion(region, oldRegion), object->region);
        const auto writable = getWritableClasses(settings, OverwritePolicy::background);
        if (selectWritablePixels(editor, gainedRegion, writable) == gainedRegion) settings.allowsOverlap = true;
    }
    LabelChange change = makeReshapeChange(editor, settings, *object, region, Author::person, std::move(geometry));
    if (change.empty())
        throw Error(i18n::tr("object {} stops at another object, since Overlap Objects is off", object->id));
    const auto entry = change.objects().find(object->id);
    if (entry != change.objects().end() && !entry->second.after)
        throw Error(i18n::tr("object {} would have no pixels", object->id));
    return change;
}

double computeDistanceToOutline(const Geometry& geometry, PointF point) {
    double distance = std::numeric_limits<double>::infinity();
    forEachEdge(geometry, [&](PointF from, PointF to, int /*part*/, int /*index*/) {
        const PointF edge{to.x - from.x, to.y - from.y};
        const double projection = (point.x - from.x) * edge.x + (point.y - from.y) * edge.y;
        const double fraction = std::clamp(projection / std::max(1e-12, edge.x * edge.x + edge.y * edge.y), 0.0, 1.0);
        distance =
            std::min(distance, std::hypot(from.x + fraction * edge.x - point.x, from.y + fraction * edge.y - point.y));
    });
    return distance;
}

}  // namespace dn
