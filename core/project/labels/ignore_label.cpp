#include "core/project/labels/ignore_label.h"

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/text.h"

namespace dn {

void rejectReservedClassName(std::string_view name) {
    if (normalizeName(std::string(name)) == ignoreLabel)
        throw Error(i18n::tr("the class name \"{}\" is reserved for ignored pixels; use another name", name));
}

}  // namespace dn
