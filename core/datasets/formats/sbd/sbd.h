#pragma once

#include <optional>

#include "core/datasets/dataset_source.h"

namespace dn {

/// Merges the source's copy of the Semantic Boundaries Dataset (Hariharan et al., 2011), if any, into `voc`. SBD images
/// are added to `train` and `trainval`, except those in VOC's `val` and `test`; VOC masks take precedence. Without
/// `voc`, SBD keeps its own splits.
std::optional<DatasetIndex> mergeSbd(DatasetSource& source, std::optional<DatasetIndex> voc);

}  // namespace dn
