#include "core/platform/system.h"

#include <filesystem>
#include <system_error>

#ifdef _WIN32
#include <windows.h>
#else
#include <dlfcn.h>
#include <unistd.h>
#endif
#ifdef __GLIBC__
#include <malloc.h>
#endif

namespace dn::platform {

void retainFreedMemory() {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 256 << 20);
#endif
}

void useSingleHeap() {
#ifdef __GLIBC__
    mallopt(M_ARENA_MAX, 1);
#endif
}

#ifdef _WIN32

std::int64_t getPhysicalMemoryBytes() {
    MEMORYSTATUSEX status{.dwLength = sizeof(MEMORYSTATUSEX)};
    GlobalMemoryStatusEx(&status);
    return static_cast<std::int64_t>(status.ullTotalPhys);
}

bool hasNvidiaDriver() { return LoadLibraryW(L"nvcuda.dll") != nullptr; }

// torch_cuda.dll is on the same DLL search path as torch_cpu.dll.
std::string loadCudaLibrary(const void* /*cpuLibraryAddress*/) {
    if (LoadLibraryW(L"torch_cuda.dll") != nullptr) return {};
    return std::system_category().message(static_cast<int>(GetLastError()));
}

void* findNcclSymbol(const char* /*name*/) { return nullptr; }

#else

std::int64_t getPhysicalMemoryBytes() { return std::int64_t{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

bool hasNvidiaDriver() { return dlopen("libcuda.so.1", RTLD_LAZY) != nullptr; }

std::string loadCudaLibrary(const void* cpuLibraryAddress) {
    Dl_info cpuLibrary{};
    dladdr(cpuLibraryAddress, &cpuLibrary);
    const auto cudaLibrary = std::filesystem::path(cpuLibrary.dli_fname).replace_filename("libtorch_cuda.so");
    return dlopen(cudaLibrary.c_str(), RTLD_LAZY | RTLD_GLOBAL) != nullptr ? "" : dlerror();
}

void* findNcclSymbol(const char* name) {
    void* library = dlopen("libnccl.so.2", RTLD_LAZY | RTLD_NOLOAD);
    return library != nullptr ? dlsym(library, name) : nullptr;
}

#endif

}  // namespace dn::platform
