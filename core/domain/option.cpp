#include "core/domain/option.h"

#include <format>

namespace dn {

std::string formatOptionValue(const Option& option) {
    return std::visit(
        []<class Field>(const Field& field) {
            if constexpr (std::same_as<Field, EnumField>) {
                return field.getName();
            } else {
                return std::format("{}", *field);
            }
        },
        option.value);
}

}  // namespace dn
