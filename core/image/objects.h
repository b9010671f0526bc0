#pragma once

#include <optional>
#include <vector>

#include "core/domain/dataset.h"

namespace dn {

inline constexpr int maxObjects = 65'535;

struct ObjectInfo {
    ObjectId id = 0;
    ClassId classId = 0;  ///< Class of the object's first pixel.
    Box box;
    std::int64_t area = 0;
};

/// Increments `count` and returns it as the new id. Throws Error above 65,535 objects.
ObjectId allocateObjectId(int& count);

/// Labels the 8-connected components of each class as objects, excluding `background`, ignored pixels and components
/// smaller than `minArea`. Throws Error above 65,535 objects.
ObjectMap labelConnectedComponents(const LabelMap& classes, std::optional<ClassId> background,
                                   std::int64_t minArea = 0);

/// Assigns a new id, above the existing ones, to each connected component that belongs to no object. Skips small
/// fragments: components under a quarter of the mean area of the existing objects of their class.
void labelUnassignedComponents(Labels& labels, std::optional<ClassId> background);

/// Overload with an explicit `minArea`, for predictions: a model learns that threshold from its whole dataset.
void labelUnassignedComponents(Labels& labels, std::optional<ClassId> background, std::int64_t minArea);

struct CountedObjects {
    Labels labels;  ///< Uses the ids of `objects`. Among foreground pixels, only small fragments have id 0.
    /// Consecutive ids from 1: existing objects first, then unassigned components.
    std::vector<ObjectInfo> objects;
    std::vector<ObjectId> originalIds;  ///< The input ids of the existing objects.
    bool hasSmallFragments = false;
};

/// Returns the objects that the GUI counts and that exports write and measure. An object that spans several classes is
/// split by class, and unassigned components are labeled as in labelUnassignedComponents. Throws Error above 65,535
/// objects.
CountedObjects countObjects(Labels labels, std::optional<ClassId> background);

/// Grows all objects at the same rate (breadth-first) into connected unassigned pixels of the same class.
void growObjects(const LabelMap& classes, ObjectMap& objects);

/// Returns the non-empty objects, sorted by id.
std::vector<ObjectInfo> listObjects(const Labels& labels);

/// Returns the pixel farthest from the edge of `mask`, or nullopt if no pixel is set.
std::optional<Point> findInnermostPoint(const Mask& mask, float* edgeDistance = nullptr);

}  // namespace dn
