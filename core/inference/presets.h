#pragma once

#include <string>
#include <vector>

#include "core/inference/segment.h"

namespace dn {

/// A named set of options.
struct Preset {
    std::string name;
    std::string summary;  ///< In English; translate with i18n::tr for display.
    SegmentOptions options;
};

/// Returns three presets: the defaults, the method as described in the paper, and the settings of the authors' released
/// code.
const std::vector<Preset>& getPresets();

}  // namespace dn
