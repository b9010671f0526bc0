#include "tests/support/paths.h"

namespace dn::test {

std::filesystem::path getSourceDirectory() { return DECONVNET_SOURCE_DIR; }

std::filesystem::path getProgramPath(const std::string& name) {
    return std::filesystem::path(DECONVNET_BIN_DIR) / name;
}

std::filesystem::path getPublicDataPath(const std::string& relativePath) {
    const std::filesystem::path defaultDirectory = getSourceDirectory().parent_path() / "shared" / "data";
    return std::filesystem::path(qEnvironmentVariable("DECONVNET_TEST_DATA", defaultDirectory.c_str()).toStdString()) /
           relativePath;
}

}  // namespace dn::test
