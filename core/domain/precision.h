#pragma once

#include <cstdint>

#include "core/domain/enum_names.h"

namespace dn {

/// The floating-point format that a network runs in. `automatic` selects bf16 if the hardware supports it.
enum class Precision : std::uint8_t { automatic, fp32, bf16 };

constexpr auto listEnumNames(Precision) {
    return std::to_array<EnumName<Precision>>(
        {{Precision::automatic, "auto"}, {Precision::fp32, "fp32"}, {Precision::bf16, "bf16"}});
}

}  // namespace dn
