#include "core/nn/similarity/labeled_tile.h"

#include <ranges>
#include <set>

#include "core/image/cropped_mask.h"

namespace dn {
namespace {

constexpr int maxLabeledTiles = 12;

bool reachesWindow(const CroppedMask& mask, const Box& window) {
    const Box overlap = intersect(mask.box, window);
    return !overlap.empty() && countPixels({overlap, extractMask(mask, overlap)}) > 0;
}

std::set<ClassId> listClassesInWindow(const ExampleImage& image, const Box& window) {
    std::set<ClassId> classIds;
    for (const auto& [classId, mask] : image.labels) {
        if (!classIds.contains(classId) && reachesWindow(mask, window)) classIds.insert(classId);
    }
    return classIds;
}

}  // namespace

std::vector<CroppedMask> LabeledTile::listLabels() const {
    return labelsByClass | std::views::values | std::views::join | std::ranges::to<std::vector>();
}

LabeledTile makeLabeledTile(const ExampleImage& image, FeatureTile features) {
    LabeledTile tile{.features = std::move(features), .isComplete = image.isComplete};
    for (const auto& [classId, mask] : image.labels) {
        if (CroppedMask cells = tile.features.convertToCells(mask); !cells.box.empty())
            tile.labelsByClass[classId].push_back(std::move(cells));
    }
    for (const CroppedMask& mask : image.rejected) {
        if (CroppedMask cells = tile.features.convertToCells(mask); !cells.box.empty())
            tile.rejected.push_back(std::move(cells));
    }
    return tile;
}

std::vector<LabeledTile> selectLabeledTiles(std::span<const ExampleImage> images, const Task& task) {
    std::vector<LabeledTile> tiles;
    std::set<ClassId> includedClasses;
    for (const ExampleImage& image : images) {
        const TiledFeatures& features = asTiledFeatures(*image.features, images.front().features->scale());
        for (int tileIndex = 0; tileIndex < features.tiling().count(); ++tileIndex) {
            const Box window = features.tiling().getWindow(tileIndex);
            const std::set<ClassId> classIds = listClassesInWindow(image, window);
            const bool isInformative = !classIds.empty() || (image.isComplete && tileIndex == 0) ||
                                       std::ranges::any_of(image.rejected, [&](const CroppedMask& mask) {
                                           return reachesWindow(mask, window);
                                       });
            const bool hasNewClass = !std::ranges::includes(includedClasses, classIds);
            if (!hasNewClass && (!isInformative || std::ssize(tiles) >= maxLabeledTiles)) continue;
            includedClasses.insert_range(classIds);
            tiles.push_back(makeLabeledTile(image, features.getTile(tileIndex, task)));
        }
    }
    return tiles;
}

std::map<ClassId, int> countLabels(std::span<const LabeledTile> tiles) {
    std::map<ClassId, int> counts;
    for (const LabeledTile& tile : tiles) {
        for (const auto& [classId, masks] : tile.labelsByClass) counts[classId] += static_cast<int>(masks.size());
    }
    return counts;
}

}  // namespace dn
