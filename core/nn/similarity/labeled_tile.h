#pragma once

#include <map>

#include "core/nn/similarity/tiled_features.h"

namespace dn {

/// A tile with the labels that it shows, in cells. No mask is empty.
struct LabeledTile {
    FeatureTile features;
    std::map<ClassId, std::vector<CroppedMask>> labelsByClass;
    std::vector<CroppedMask> rejected;
    bool isComplete = false;

    Size size() const { return features.size(); }
    std::vector<CroppedMask> listLabels() const;
};

LabeledTile makeLabeledTile(const ExampleImage& image, FeatureTile features);

/// Returns the tiles to learn from, in the order of `images`. Their number is bounded, except that each class is
/// included. Throws Error unless all images have the same scale.
std::vector<LabeledTile> selectLabeledTiles(std::span<const ExampleImage> images, const Task& task);

/// Returns the number of labels of each class.
std::map<ClassId, int> countLabels(std::span<const LabeledTile> tiles);

}  // namespace dn
