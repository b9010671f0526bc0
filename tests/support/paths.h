#pragma once

#include <QTemporaryDir>
#include <filesystem>
#include <string>

namespace dn::test {

std::filesystem::path getSourceDirectory();

/// Returns the path of a built executable, such as "deconvnet".
std::filesystem::path getProgramPath(const std::string& name);

/// Resolves `relativePath` against the public data sets in $DECONVNET_TEST_DATA. Tests skip if the result does not
/// exist.
std::filesystem::path getPublicDataPath(const std::string& relativePath);

/// A temporary directory that the destructor removes.
class TemporaryDirectory {
public:
    std::filesystem::path path() const { return directory_.path().toStdString(); }
    std::filesystem::path operator/(const std::filesystem::path& relativePath) const { return path() / relativePath; }

private:
    QTemporaryDir directory_;
};

}  // namespace dn::test

#define DN_NEEDS(path) \
    if (!std::filesystem::exists(path)) QSKIP(("needs " + (path).string()).c_str())
