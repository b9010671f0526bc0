#pragma once

#include "core/datasets/format.h"

namespace dn {

std::optional<DatasetIndex> readVoc(DatasetSource& source);

}  // namespace dn
