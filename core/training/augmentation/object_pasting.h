#pragma once

#include "core/training/data/decoded_tile.h"

namespace dn {

/// Copies the pixels of class `classIndex` from `source` to the same position in `target`, with a feathered margin and
/// at the brightness of their new surroundings. A model then cannot recognize a class by the rest of its few images.
/// Both tiles must have the same size, and no cores.
void pasteClass(const DecodedTile& source, int classIndex, DecodedTile& target);

}  // namespace dn
