#include "core/platform/module_path.h"

#ifdef _WIN32
#include <qt_windows.h>
#else
#include <dlfcn.h>
#endif

namespace dn {

#ifdef _WIN32

std::filesystem::path getModulePath() {
    HMODULE module = nullptr;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_UNCHANGED_REFCOUNT,
                       reinterpret_cast<LPCWSTR>(&getModulePath), &module);
    std::wstring name(32'768, L'\0');
    name.resize(GetModuleFileNameW(module, name.data(), static_cast<DWORD>(name.size())));
    return name;
}

#else

std::filesystem::path getModulePath() {
    Dl_info info{};
    dladdr(reinterpret_cast<void*>(&getModulePath), &info);
    std::filesystem::path file = info.dli_fname;
#ifdef __linux__
    // For the main executable, glibc returns only argv[0].
    if (!file.filename().string().starts_with("libdeconvnet")) file = "/proc/self/exe";
#endif
    return file;
}

#endif

}  // namespace dn
