#include "core/inference/object_seeds.h"

#include <array>
#include <map>

#include "core/image/bilinear.h"
#include "core/image/objects.h"
#include "core/image/resample.h"

namespace dn {
namespace {

constexpr float minObjectness = 0.2F;
constexpr double minClassFraction = 0.5;
constexpr double minUnassignedFraction = 0.6;

/// A candidate's logits, resampled to the cells of the class map.
struct CandidateLogits {
    Box cells;
    FloatMap logits;
    ClassId classId = 0;
};

CandidateLogits resampleCandidateLogits(const ObjectCandidate& candidate, const Grid& grid) {
    FloatMap maskLogits;
    if (candidate.mask != nullptr) {
        maskLogits = FloatMap(candidate.mask->size());
        std::ranges::transform(candidate.mask->pixels(), maskLogits.data(),
                               [](auto inside) { return inside != 0 ? 1.0F : -1.0F; });
    }
    const FloatMap& logits = maskLogits.empty() ? *candidate.logits : maskLogits;
    const Box sourceBox = maskLogits.empty() ? makeSquareCrop(candidate.box) : candidate.box;
    ScoreMap source(logits.size(), 1);
    std::ranges::copy(logits.pixels(), source.data());

    RowResampler resampler(source, sourceBox, grid);
    CandidateLogits resampled{resampler.cells(), FloatMap(resampler.cells().size())};
    for (int y = 0; y < resampled.cells.height(); ++y) {
        const auto row = resampler.row(resampled.cells.y0 + y);
        for (int x = 0; x < resampled.cells.width(); ++x) resampled.logits.at(x, y) = row[x];
    }
    return resampled;
}

template <class Visit>
void forEachPositiveCell(const CandidateLogits& resampled, const Visit& visit) {
    for (int y = resampled.cells.y0; y < resampled.cells.y1; ++y) {
        for (int x = resampled.cells.x0; x < resampled.cells.x1; ++x) {
            if (const float logit = resampled.logits.at(x - resampled.cells.x0, y - resampled.cells.y0); logit > 0)
                visit(x, y, logit);
        }
    }
}

/// Converts `scale.minObjectArea` from model pixels to image pixels.
double computeMinObjectArea(const WorkingScale& scale, const Box& window) {
    return scale.minObjectArea *
           (scale.zoom > 0 ? 1 / (scale.zoom * scale.zoom) : static_cast<double>(window.area()) / defaultWorkingPixels);
}

}  // namespace

std::vector<ObjectSeed> selectObjectSeeds(std::vector<ObjectCandidate> candidates, const LabelMap& classes,
                                          const Box& window, std::optional<ClassId> background) {
    std::ranges::stable_sort(candidates, std::greater(), &ObjectCandidate::objectness);
    const Grid grid(window, classes.size());
    Labels assigned{classes, ObjectMap(classes.size())};
    FloatMap maxLogits(classes.size());
    int objectCount = 0;
    for (const ObjectCandidate& candidate : candidates) {
        if (candidate.mask == nullptr && (candidate.logits == nullptr || candidate.objectness < minObjectness))
            continue;
        CandidateLogits resampled = resampleCandidateLogits(candidate, grid);
        std::array<int, 256> classAreas{};
        std::array<int, 256> unassignedAreas{};
        int totalArea = 0;
        forEachPositiveCell(resampled, [&](int x, int y, float /*logit*/) {
            ++totalArea;
            ++classAreas[classes.at(x, y)];
            if (assigned.objects.at(x, y) == 0) ++unassignedAreas[classes.at(x, y)];
        });
        classAreas[ignoreId] = classAreas[background.value_or(ignoreId)] = 0;
        resampled.classId = static_cast<ClassId>(std::ranges::max_element(classAreas) - classAreas.begin());
        const int classArea = classAreas[resampled.classId];
        if (classArea <= minClassFraction * totalArea ||
            unassignedAreas[resampled.classId] < minUnassignedFraction * classArea)
            continue;
        const ObjectId id = allocateObjectId(objectCount);
        forEachPositiveCell(resampled, [&](int x, int y, float logit) {
            if (classes.at(x, y) != resampled.classId || logit <= maxLogits.at(x, y)) return;
            maxLogits.at(x, y) = logit;
            assigned.objects.at(x, y) = id;
        });
    }

    std::vector<ObjectSeed> seeds;
    for (const ObjectInfo& object : listObjects(assigned)) {
        Mask mask(object.box.size());
        std::ranges::transform(assigned.objects.cropped(object.box).pixels(), mask.data(),
                               [&object](ObjectId id) { return id == object.id; });
        seeds.push_back({grid.mapToPixels(object.box), std::move(mask), object.classId});
    }
    return seeds;
}

ObjectMap assignObjectIds(const LabelMap& classes, const Box& window, std::span<const ObjectSeed> seeds,
                          const ModelInfo& info) {
    ObjectMap objects(classes.size());
    int objectCount = 0;
    std::map<int, ObjectId> groupIds;
    for (const ObjectSeed& seed : seeds) {
        ObjectId id = groupIds[seed.group];
        const Box box = seed.box.translated(-window.x0, -window.y0);
        const Mask mask = resampleIds(seed.mask, seed.mask.bounds(), box.size());
        std::int64_t assignedCount = 0;
        std::int64_t unassignedCount = 0;
        const auto forEachSeedPixel = [&](const auto& visit) {
            for (int y = box.y0; y < box.y1; ++y) {
                for (int x = box.x0; x < box.x1; ++x) {
                    if (mask.at(x - box.x0, y - box.y0) != 0 && classes.at(x, y) == seed.classId)
                        visit(objects.at(x, y));
                }
            }
        };
        forEachSeedPixel(
            [&](ObjectId pixelId) { ++(pixelId == 0 || pixelId == id ? unassignedCount : assignedCount); });
        // Skip duplicates: two tiles may each locate the center of the same object on their own side.
        if (unassignedCount <= assignedCount) continue;
        if (id == 0) id = allocateObjectId(objectCount);
        if (seed.group != 0) groupIds[seed.group] = id;
        forEachSeedPixel([id](ObjectId& pixelId) { pixelId = pixelId == 0 ? id : pixelId; });
    }
    if (objectCount > 0) growObjects(classes, objects);

    Labels labels{classes, std::move(objects)};
    labelUnassignedComponents(labels, findBackgroundId(info.classes),
                              static_cast<std::int64_t>(computeMinObjectArea(info.scale, window)));
    return std::move(labels.objects);
}

}  // namespace dn
