#pragma once

#include "core/datasets/format.h"

namespace dn {

inline constexpr const char* yoloFormatName = "yolo";

/// A greater magnitude means that the coordinates are in pixels instead of normalized.
inline constexpr double maxYoloCoordinate = 2;

std::optional<DatasetIndex> readYolo(DatasetSource& source);

}  // namespace dn
