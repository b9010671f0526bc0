#include "core/io/page_mode_check.h"

#include "core/domain/error.h"
#include "core/domain/translation.h"
#include "core/io/pages.h"

namespace dn {

void requireCompatiblePageMode(const std::filesystem::path& image, TiffPageMode projectMode, TiffPageMode modelMode) {
    if (modelMode == TiffPageMode::automatic || modelMode == projectMode) return;
    const ImageLocation location = ImageLocation::resolve(image, projectMode);
    if (location.directories.size() == ImageLocation::resolve(location.file, modelMode).directories.size()) return;
    throw Error(image, modelMode == TiffPageMode::channels
                           ? i18n::tr("the model reads TIFF pages as channels, but the project reads them as images")
                           : i18n::tr("the model reads TIFF pages as images, but the project reads them as channels"));
}

}  // namespace dn
