#include "core/domain/tr.h"

#include "core/domain/format_string.h"

namespace dn::i18n {

std::string formatField(std::string_view sourceText, std::size_t index, std::format_args argument) {
    return std::vformat('{' + FormatString(sourceText).getSpecification(index) + '}', argument);
}

}  // namespace dn::i18n
