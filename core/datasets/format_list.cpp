#include <algorithm>
#include <array>

#include "core/datasets/format.h"

// One line per format in builtin/. Detection picks the first format whose reader accepts the source.
#define DN_FORMATS(ADD)     \
    ADD(makeProjectFormat)  \
    ADD(makeVocFormat)      \
    ADD(makeCvatMaskFormat) \
    ADD(makeCocoFormat)     \
    ADD(makeLabelmeFormat)  \
    ADD(makeCvatXmlFormat)  \
    ADD(makeYoloFormat)     \
    ADD(makeMasksFormat)    \
    ADD(makeMeasurementsFormat)

namespace dn {

#define DN_DECLARE_FORMAT(entry) DatasetFormat entry();
DN_FORMATS(DN_DECLARE_FORMAT)

std::span<const DatasetFormat> getDatasetFormats() {
#define DN_LIST_FORMAT(entry) entry(),
    static const std::array table{DN_FORMATS(DN_LIST_FORMAT)};
    return table;
}

const DatasetFormat* findDatasetFormat(std::string_view name) {
    const std::span<const DatasetFormat> formats = getDatasetFormats();
    const auto found = std::ranges::find(formats, name, &DatasetFormat::name);
    return found == formats.end() ? nullptr : &*found;
}

}  // namespace dn
