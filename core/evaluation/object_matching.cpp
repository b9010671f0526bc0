#include "core/evaluation/object_matching.h"

#include <map>
#include <ranges>

#include "core/image/objects.h"

namespace dn {

void ObjectMatchCounts::add(const Labels& groundTruth, const Labels& prediction) {
    std::vector<std::int64_t> trueAreas(maxObjects + 1);
    std::vector<std::int64_t> predictedAreas(maxObjects + 1);
    std::map<std::pair<ObjectId, ObjectId>, std::int64_t> intersections;
    for (const auto [classId, trueId, predictedId] :
         std::views::zip(groundTruth.classes.pixels(), groundTruth.objects.pixels(), prediction.objects.pixels())) {
        if (classId == ignoreId) continue;
        ++trueAreas[trueId];
        ++predictedAreas[predictedId];
        if (trueId != 0 && predictedId != 0) ++intersections[{trueId, predictedId}];
    }

    std::map<ObjectId, ClassId> trueClasses;
    for (const ObjectInfo& object : listObjects(groundTruth)) {
        trueClasses[object.id] = object.classId;
        ++groundTruthCounts_[object.classId];
    }
    std::map<ObjectId, ClassId> predictedClasses;
    for (const ObjectInfo& object : listObjects(prediction)) predictedClasses[object.id] = object.classId;
    std::vector<bool> isMatched(maxObjects + 1);
    for (const auto& [ids, intersection] : intersections) {
        const auto [trueId, predictedId] = ids;
        if (3 * intersection <= trueAreas[trueId] + predictedAreas[predictedId] ||
            trueClasses.at(trueId) != predictedClasses.at(predictedId))
            continue;
        isMatched[predictedId] = true;
        ++matchCounts_[trueClasses.at(trueId)];
    }
    for (const ObjectInfo& object : listObjects(prediction)) {
        if (isMatched[object.id] || 2 * predictedAreas[object.id] > object.area) ++predictedCounts_[object.classId];
    }
}

std::optional<double> ObjectMatchCounts::computeF1(ClassId id) const {
    if (groundTruthCounts_[id] == 0) return std::nullopt;
    return 2.0 * static_cast<double>(matchCounts_[id]) /
           static_cast<double>(groundTruthCounts_[id] + predictedCounts_[id]);
}

}  // namespace dn
