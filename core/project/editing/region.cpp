#include "core/project/editing/region.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>

#include "core/project/labels/pixel_label.h"

namespace dn {
namespace {

/// Returns the index of the first pixel whose center is at or after `edge`, clamped to [0, count].
int ceilToPixelIndex(double edge, int count) {
    return static_cast<int>(std::clamp<double>(std::ceil(edge - 0.5), 0, count));
}

void appendPixelCenters(Region& region, int y, double left, double right, int width) {
    const Span span{y, ceilToPixelIndex(left, width), ceilToPixelIndex(right, width)};
    if (span.x0 < span.x1) appendSpan(region, span);
}

/// Returns the x at which the edge from `a` to `b` crosses the scanline `y`. The endpoint with the larger y is
/// excluded.
std::optional<double> findEdgeCrossing(PointF a, PointF b, double y) {
    if ((a.y <= y) == (b.y <= y)) return std::nullopt;
    return a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x);
}

}  // namespace

Region rasterizeStroke(PointF from, PointF to, double diameter, Size imageSize) {
    // A thin brush snaps to pixel centers, or it could pass between them.
    if (diameter < 2) {
        for (PointF* point : {&from, &to}) *point = {std::floor(point->x) + 0.5, std::floor(point->y) + 0.5};
    }
    const double radius = std::max(diameter / 2, 0.501);
    const double length = std::hypot(to.x - from.x, to.y - from.y);
    const PointF normal =
        length > 0 ? PointF{(from.y - to.y) / length * radius, (to.x - from.x) / length * radius} : PointF{};

    Region region;
    const int end = ceilToPixelIndex(std::max(from.y, to.y) + radius, imageSize.height);
    for (int y = ceilToPixelIndex(std::min(from.y, to.y) - radius, imageSize.height); y < end; ++y) {
        // The shape is convex, so each row has one span, bounded by its intersections with the two end caps and the two
        // sides.
        double left = std::numeric_limits<double>::infinity();
        double right = -left;
        const auto extendSpan = [&](double x) {
            left = std::min(left, x);
            right = std::max(right, x);
        };
        for (const PointF center : {from, to}) {
            const double halfChordSquared = radius * radius - std::pow(y + 0.5 - center.y, 2);
            if (halfChordSquared < 0) continue;
            extendSpan(center.x - std::sqrt(halfChordSquared));
            extendSpan(center.x + std::sqrt(halfChordSquared));
        }
        for (const double sign : {-1.0, 1.0}) {
            const auto offsetPoint = [&](PointF point) {
                return PointF{point.x + sign * normal.x, point.y + sign * normal.y};
            };
            if (const auto x = findEdgeCrossing(offsetPoint(from), offsetPoint(to), y + 0.5)) extendSpan(*x);
        }
        appendPixelCenters(region, y, left, right, imageSize.width);
    }
    return region;
}

Region rasterizePath(std::span<const PointF> points, double diameter, Size imageSize) {
    Region spans;
    for (std::size_t end = 0; end < points.size(); ++end) {
        const Region segment = rasterizeStroke(points[end == 0 ? 0 : end - 1], points[end], diameter, imageSize);
        spans.append_range(segment);
    }
    return normalizeRegion(std::move(spans));
}

Region floodFillRegion(const Labels& labels, Point seed, const ClassLookupTable<ClassId>& idRemap) {
    if (!labels.classes.bounds().contains(seed)) return {};
    const PixelLabel seedLabel = getPixelLabel(labels, seed);
    const ClassId seedClass = idRemap[seedLabel.classId];

    // Per row, the unvisited matching spans as a map from x1 to x0. Rows are scanned lazily.
    std::vector<std::optional<std::map<int, int>>> unvisited(labels.classes.height());
    const auto getRowSpans = [&](int y) -> std::map<int, int>& {
        auto& spans = unvisited[y];
        if (spans) return *spans;
        auto& matches = spans.emplace();
        forEachRun(labels, {y, 0, labels.classes.width()}, [&](Span run, PixelLabel label) {
            // Pixels of a deleted class count as unpainted, regardless of their object id.
            if (idRemap[label.classId] != seedClass || (seedClass < maxClasses && label.object != seedLabel.object))
                return;
            if (const auto previous = matches.extract(run.x0)) run.x0 = previous.mapped();
            matches.emplace(run.x1, run.x0);
        });
        return matches;
    };

    Region region;
    const auto visitOverlapping = [&](Span query) {
        if (query.y < 0 || query.y >= labels.classes.height()) return;
        auto& spans = getRowSpans(query.y);
        for (auto span = spans.upper_bound(query.x0); span != spans.end() && span->second < query.x1;) {
            region.push_back({query.y, span->second, span->first});
            span = spans.erase(span);
        }
    };
    visitOverlapping({seed.y, seed.x, seed.x + 1});
    std::size_t next = 0;
    while (next < region.size()) {
        const Span span = region[next++];
        visitOverlapping({span.y - 1, span.x0, span.x1});
        visitOverlapping({span.y + 1, span.x0, span.x1});
    }
    return normalizeRegion(std::move(region));
}

Region extractObjectRegion(const ObjectMap& objects, ObjectId id) {
    Region region;
    for (int y = 0; y < objects.height(); ++y) {
        scanRuns(objects.row(y), 0, objects.width(), [&](int begin, int end, ObjectId value) {
            if (value == id) region.push_back({y, begin, end});
        });
    }
    return region;
}

Region findRegionAt(const Labels& labels, Point point, const ClassLookupTable<ClassId>& idRemap) {
    if (!labels.classes.bounds().contains(point)) return {};
    const ObjectId object = getPixelLabel(labels, point).object;
    return object != 0 ? extractObjectRegion(labels.objects, object) : floodFillRegion(labels, point, idRemap);
}

}  // namespace dn
