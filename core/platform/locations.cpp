#include "core/platform/locations.h"

#include <QStandardPaths>
#include <QString>

#include "core/platform/module_path.h"
#include "core/platform/qt_path.h"
#include "core/platform/source_directory.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

/// Returns the parent of bin/, or of lib/ if this code runs in the shared library inside another application.
fs::path getInstallPrefix() {
    std::error_code ignored;
    return fs::canonical(getModulePath(), ignored).parent_path().parent_path();
}

/// Returns <prefix>/share/deconvnet/<name> if it exists, and otherwise `fallback`.
fs::path findInstalledDataDirectory(const char* name, const fs::path& fallback) {
    std::error_code error;
    const fs::path installed = getInstallPrefix() / "share" / "deconvnet" / name;
    return installed.is_absolute() && fs::is_directory(installed, error) ? installed : fallback;
}

}  // namespace

fs::path getCliExecutablePath() { return getInstallPrefix() / "bin" / "deconvnet"; }

fs::path getPluginDirectory() { return getInstallPrefix() / "lib" / "deconvnet"; }

fs::path getBundledModelsDirectory() {
    return findInstalledDataDirectory("models", fs::path(getBuildSourceDirectory()) / "models");
}

fs::path getUserCacheDirectory() {
    return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)) / "deconvnet";
}

fs::path getUserModelsDirectory() {
    const QString overridePath = qEnvironmentVariable("DECONVNET_MODELS");
    return overridePath.isEmpty() ? getUserCacheDirectory() / "models" : toPath(overridePath);
}

fs::path getSamplesDirectory() { return findInstalledDataDirectory("samples", getUserCacheDirectory() / "samples"); }

}  // namespace dn
