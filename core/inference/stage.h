#pragma once

#include <compare>
#include <cstdint>
#include <string>

#include "core/domain/enum_names.h"

namespace dn {

/// The source of class probabilities: the aggregated boxes, the whole image, or the ensemble of both.
enum class Branch : std::uint8_t { boxes, image, ensemble };

constexpr auto listEnumNames(Branch) {
    return std::to_array<EnumName<Branch>>(
        {{Branch::ensemble, "ensemble"}, {Branch::boxes, "boxes"}, {Branch::image, "image"}});
}

/// One of the pipeline's probability maps.
struct Stage {
    Branch branch = Branch::ensemble;
    bool crf = false;
    auto operator<=>(const Stage&) const = default;
};

/// Returns "boxes", "image" or "ensemble", with the suffix "-crf" if `stage.crf` is set.
inline std::string getStageName(Stage stage) { return getEnumName(stage.branch) + (stage.crf ? "-crf" : ""); }

}  // namespace dn
