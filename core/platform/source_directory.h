#pragma once

namespace dn {

/// Returns the source directory of this build. In a separate file, so that only one object file depends on the path.
const char* getBuildSourceDirectory();

}  // namespace dn
