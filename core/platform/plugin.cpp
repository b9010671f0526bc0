#include "core/platform/plugin.h"

#include <QLibrary>

#include "core/domain/error.h"
#include "core/platform/locations.h"
#include "core/platform/qt_path.h"

namespace dn {

PluginEntryPoint loadPlugin(const std::string& name, const char* symbolName) {
    QLibrary library(toQString(getPluginDirectory() / ("libdeconvnet-" + name + ".so")));
    // Open MPI loads its own components, which need its symbols to be global.
    library.setLoadHints(QLibrary::ExportExternalSymbolsHint);
    if (const PluginEntryPoint entryPoint = library.resolve(symbolName)) return entryPoint;
    throw Error(library.errorString().toStdString());
}

}  // namespace dn
