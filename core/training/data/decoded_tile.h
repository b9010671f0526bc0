#pragma once

#include <filesystem>

#include "core/training/data/indexed_sample.h"

namespace dn {

/// An image or one tile of it, with labels. After extractTrainingTile, class values are class table indices and object
/// ids are assigned.
struct DecodedTile {
    Image image;
    Labels labels;
    Mask cores;  ///< See computeCoreTargets; empty unless the network predicts cores.

    std::int64_t computeByteSize() const;
};

/// Extracts `window` of a sample for training: resamples it to `size`, maps class ids to indices in `classes`, and
/// labels connected components as objects where there are no object ids.
DecodedTile extractTrainingTile(const LoadedSample& sample, const Box& window, Size size, const ClassTable& classes);

void writeDecodedTile(const std::filesystem::path& file, const DecodedTile& tile);
DecodedTile readDecodedTile(const std::filesystem::path& file);

}  // namespace dn
