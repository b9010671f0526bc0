#pragma once

#include "core/domain/dataset.h"

namespace dn {

/// The values of computeCoreTargets other than 0 and `ignoreId`.
inline constexpr std::uint8_t coreValue = 1;
/// A non-core pixel near two objects, where a false core would merge them.
inline constexpr std::uint8_t contactValue = 2;

/// Marks the core of each object: its interior, eroded so that the cores of touching objects are disjoint.
/// `modelPixelSize` is the size of one model pixel in label pixels.
Mask computeCoreTargets(const Labels& labels, double modelPixelSize);

}  // namespace dn
