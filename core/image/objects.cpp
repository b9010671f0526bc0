#include "core/image/objects.h"

#include <array>
#include <map>
#include <opencv2/imgproc.hpp>
#include <utility>

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/image/mat.h"
#include "core/image/run_scanner.h"

namespace dn {
namespace {

using ClassAreas = std::array<std::int64_t, 256>;

bool isForegroundClass(int classId, std::optional<ClassId> background) {
    return classId < maxClasses && classId != background;
}

/// Calls `visit(box, classId, objectId)` for each horizontal run with a constant class and object id.
template <class Visit>
void forEachLabelRun(const LabelMap& classes, const ObjectMap& objects, Visit visit) {
    for (int y = 0; y < classes.height(); ++y) {
        scanRunPairs(classes.row(y), objects.row(y), 0, classes.width(),
                     [&](int begin, int end, ClassId classId, ObjectId objectId) {
                         visit(Box{begin, y, end, y + 1}, classId, objectId);
                     });
    }
}

/// Assigns new ids to the connected components that belong to no object and have at least `minAreas[classId]` pixels.
/// Returns whether a smaller component was skipped.
bool assignComponentIds(const LabelMap& classes, ObjectMap& objects, std::optional<ClassId> background,
                        const ClassAreas& minAreas) {
    if (objects.empty()) objects = ObjectMap(classes.size());
    std::array<Box, 256> extents{};
    int count = 0;
    forEachLabelRun(classes, objects, [&](const Box& run, ClassId classId, ObjectId objectId) {
        if (objectId == 0) extents[classId] = unite(extents[classId], run);
        count = std::max<int>(count, objectId);
    });

    bool hasSmallFragments = false;
    for (int classId = 0; classId < maxClasses; ++classId) {
        if (extents[classId].empty() || !isForegroundClass(classId, background)) continue;
        const cv::Rect extent = asRect(extents[classId]);
        cv::Mat unassigned = asMat(classes)(extent) == classId;
        if (count > 0) unassigned.setTo(0, asMat(objects)(extent) != 0);
        cv::Mat components;
        std::vector<std::int64_t> areas(cv::connectedComponents(unassigned, components, 8, CV_32S));
        if (minAreas[classId] > 0) {
            for (const int component : std::span(components.ptr<int>(), components.total())) ++areas[component];
        }
        std::vector<ObjectId> newIds(areas.size());
        for (std::size_t component = 1; component < newIds.size(); ++component) {
            if (areas[component] >= minAreas[classId]) newIds[component] = allocateObjectId(count);
            hasSmallFragments = hasSmallFragments || newIds[component] == 0;
        }
        for (int y = 0; y < extent.height; ++y) {
            const int* componentRow = components.ptr<int>(y);
            ObjectId* objectRow = &objects.at(extent.x, extent.y + y);
            for (int x = 0; x < extent.width; ++x) objectRow[x] |= newIds[componentRow[x]];
        }
    }
    return hasSmallFragments;
}

ClassAreas makeUniformAreas(std::int64_t area) {
    ClassAreas areas{};
    areas.fill(area);
    return areas;
}

/// Pixel count for each pair of object id and foreground class.
using ObjectClassAreas = std::map<std::pair<ObjectId, ClassId>, std::int64_t>;

ObjectClassAreas computeObjectClassAreas(const Labels& labels, std::optional<ClassId> background) {
    ObjectClassAreas areas;
    if (labels.objects.empty()) return areas;
    forEachLabelRun(labels.classes, labels.objects, [&](const Box& run, ClassId classId, ObjectId objectId) {
        if (objectId != 0 && isForegroundClass(classId, background)) areas[{objectId, classId}] += run.width();
    });
    return areas;
}

/// Returns the small-fragment threshold of each class: a quarter of the mean area of its objects, rounded up.
ClassAreas computeMinObjectAreas(const ObjectClassAreas& objectAreas) {
    ClassAreas areas{};
    ClassAreas divisors{};
    for (const auto& [key, area] : objectAreas) {
        areas[key.second] += area;
        divisors[key.second] += 4;
    }
    std::ranges::transform(areas, divisors, areas.begin(), [](std::int64_t area, std::int64_t divisor) {
        return divisor == 0 ? 0 : (area + divisor - 1) / divisor;
    });
    return areas;
}

}  // namespace

ObjectId allocateObjectId(int& count) {
    if (count == maxObjects) throw Error(i18n::tr("the image's object count exceeds the limit of 65,535"));
    return static_cast<ObjectId>(++count);
}

ObjectMap labelConnectedComponents(const LabelMap& classes, std::optional<ClassId> background, std::int64_t minArea) {
    ObjectMap objects;
    assignComponentIds(classes, objects, background, makeUniformAreas(minArea));
    return objects;
}

void labelUnassignedComponents(Labels& labels, std::optional<ClassId> background) {
    assignComponentIds(labels.classes, labels.objects, background,
                       computeMinObjectAreas(computeObjectClassAreas(labels, background)));
}

void labelUnassignedComponents(Labels& labels, std::optional<ClassId> background, std::int64_t minArea) {
    assignComponentIds(labels.classes, labels.objects, background, makeUniformAreas(minArea));
}

CountedObjects countObjects(Labels labels, std::optional<ClassId> background) {
    CountedObjects result;
    const ObjectClassAreas objectAreas = computeObjectClassAreas(labels, background);
    std::map<std::pair<ObjectId, ClassId>, ObjectId> newIds;
    for (int count = 0; const auto& [key, area] : objectAreas) {
        newIds[key] = allocateObjectId(count);
        result.originalIds.push_back(key.first);
    }
    if (!labels.objects.empty()) {
        forEachLabelRun(labels.classes, labels.objects, [&](const Box& run, ClassId classId, ObjectId objectId) {
            if (objectId != 0)
                std::fill_n(&labels.objects.at(run.x0, run.y0), run.width(), newIds[{objectId, classId}]);
        });
    }
    result.hasSmallFragments =
        assignComponentIds(labels.classes, labels.objects, background, computeMinObjectAreas(objectAreas));
    result.objects = listObjects(labels);
    result.labels = std::move(labels);
    return result;
}

void growObjects(const LabelMap& classes, ObjectMap& objects) {
    using Offsets = std::array<Point, 4>;
    static constexpr Offsets orthogonal{{{1, 0}, {-1, 0}, {0, 1}, {0, -1}}};
    static constexpr Offsets diagonal{{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}};
    cv::Mat eroded;
    cv::erode(asMat(objects), eroded, cv::Mat());
    std::vector<Point> frontier;
    for (int y = 0; y < objects.height(); ++y) {
        const auto* erodedRow = eroded.ptr<ObjectId>(y);
        for (int x = 0; x < objects.width(); ++x) {
            if (erodedRow[x] == 0 && objects.at(x, y) != 0) frontier.push_back({x, y});
        }
    }
    const auto growFrom = [&](Point from, const Offsets& offsets) {
        for (const Point offset : offsets) {
            const Point to{from.x + offset.x, from.y + offset.y};
            if (!objects.bounds().contains(to) || objects.at(to.x, to.y) != 0 ||
                classes.at(to.x, to.y) != classes.at(from.x, from.y)) {
                continue;
            }
            objects.at(to.x, to.y) = objects.at(from.x, from.y);
            frontier.push_back(to);
        }
    };
    while (!frontier.empty()) {
        const std::vector<Point> previousFrontier = std::exchange(frontier, {});
        for (const Point from : previousFrontier) growFrom(from, orthogonal);
        for (const Point from : previousFrontier) growFrom(from, diagonal);
    }
}

std::vector<ObjectInfo> listObjects(const Labels& labels) {
    std::vector<ObjectInfo> objects;
    for (int y = 0; y < labels.objects.height(); ++y) {
        scanRuns(labels.objects.row(y), 0, labels.objects.width(), [&](int begin, int end, ObjectId id) {
            if (id == 0) return;
            if (id >= objects.size()) objects.resize(std::size_t{id} + 1);
            ObjectInfo& object = objects[id];
            if (object.area == 0) object = {id, labels.classes.at(begin, y)};
            object.box = unite(object.box, {begin, y, end, y + 1});
            object.area += end - begin;
        });
    }
    std::erase_if(objects, [](const ObjectInfo& object) { return object.area == 0; });
    return objects;
}

std::optional<Point> findInnermostPoint(const Mask& mask, float* edgeDistance) {
    const Mask padded = mask.cropped(mask.bounds().expanded(1));
    cv::Mat distances;
    cv::distanceTransform(asMat(padded), distances, cv::DIST_L2, cv::DIST_MASK_5);
    double maxDistance = 0;
    cv::Point location;
    cv::minMaxLoc(distances, nullptr, &maxDistance, nullptr, &location);
    if (edgeDistance != nullptr) *edgeDistance = static_cast<float>(maxDistance);
    if (maxDistance == 0) return std::nullopt;
    return Point{location.x - 1, location.y - 1};
}

}  // namespace dn
