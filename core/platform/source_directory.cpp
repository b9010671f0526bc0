#include "core/platform/source_directory.h"

namespace dn {

const char* getBuildSourceDirectory() { return DECONVNET_SOURCE_DIR; }

}  // namespace dn
