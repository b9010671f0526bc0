#pragma once

#include <cstdint>

#include "core/domain/enum_names.h"

namespace dn {

/// How the scores of overlapping boxes are combined: equations 1 and 2 of the paper.
enum class Aggregation : std::uint8_t { max, sum };

constexpr auto listEnumNames(Aggregation) {
    return std::to_array<EnumName<Aggregation>>({{Aggregation::max, "max"}, {Aggregation::sum, "sum"}});
}

}  // namespace dn
