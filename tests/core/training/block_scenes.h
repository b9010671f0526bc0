#pragma once

#include <filesystem>

#include "core/domain/dataset.h"

namespace dn::test {

/// Returns a small noisy image with a red and a blue block at positions determined by `seed`, and its labels:
/// background, red, blue.
std::pair<Image, LabelMap> makeBlockScene(int seed);

/// Writes scenes 0 to `count` - 1 as a dataset in the `masks` format.
void writeBlockScenes(const std::filesystem::path& directory, int count);

/// Writes a VOC dataset: scenes 0 and 1 are for training, 2 is for validation, and 3 and 4 have only boxes.
void writeVocBlockScenes(const std::filesystem::path& vocDirectory);

}  // namespace dn::test
