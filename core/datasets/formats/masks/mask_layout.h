#pragma once

#include <string>
#include <vector>

#include "core/domain/message.h"

namespace dn {

struct MaskPair {
    std::string name;  ///< The image's path without role directories such as images/.
    std::string image;
    std::string mask;     ///< Empty if the image has no mask.
    std::string objects;  ///< Empty if the image has no object mask.
};

struct UnpairedMask {
    std::string file;
    Message cause;
};

struct MaskLayout {
    std::vector<MaskPair> pairs;
    std::vector<UnpairedMask> unpairedMasks;
    bool hasPairs() const;
};

/// Pairs images with masks using only their paths: by directory (`images/`, `masks/`, `train_labels/`), by a prefix or
/// suffix (`a_mask.png`), or by extension (`a.bmp` and `a.png`).
MaskLayout pairMasks(const std::vector<std::string>& files);

bool isMaskDirectoryName(const std::string& name);

/// Whether a mask keyword occurs in the sorted paths, or most images are in pairs of a PNG and another file of the
/// same stem. Much faster than pairMasks.
bool isLikelyMaskLayout(const std::vector<std::string>& files);

}  // namespace dn
