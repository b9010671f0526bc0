#pragma once

#include <string>

namespace dn {

using PluginEntryPoint = void (*)();

/// Loads the plug-in deconvnet-<name>, which stays loaded, and returns its C function `symbolName`. Plug-ins isolate
/// optional libraries, so that the programs start without them. Throws Error with the loader's message.
PluginEntryPoint loadPlugin(const std::string& name, const char* symbolName);

}  // namespace dn
