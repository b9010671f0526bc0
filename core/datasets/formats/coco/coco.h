#pragma once

#include "core/datasets/format.h"

namespace dn {

inline constexpr const char* cocoFormatName = "coco";

std::optional<DatasetIndex> readCoco(DatasetSource& source);

}  // namespace dn
