#include "tests/support/faults/storage_fault.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdio>
#include <mutex>
#include <string>

namespace dn::test {
namespace {

namespace fs = std::filesystem;

struct FaultState {
    std::mutex mutex;
    std::string pathPrefix;
    StorageFault::Handler handler;
};

FaultState& getFaultState() {
    static FaultState state;
    return state;
}

std::atomic<bool> isFaultActive = false;

/// Sets `errno` if the call must fail.
bool injectFault(SystemCall call, const fs::path& path) {
    if (!isFaultActive) return false;
    FaultState& state = getFaultState();
    const std::scoped_lock lock(state.mutex);
    if (!state.handler || !(path.string() + '/').starts_with(state.pathPrefix)) return false;
    const int errorNumber = state.handler(call, path);
    if (errorNumber != 0) errno = errorNumber;
    return errorNumber != 0;
}

bool injectFault(SystemCall call, int descriptor) {
    if (!isFaultActive) return false;
    std::error_code ignored;
    const fs::path path = fs::read_symlink("/proc/self/fd/" + std::to_string(descriptor), ignored);
    if (call == SystemCall::close && (::fcntl(descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) return false;
    if (call == SystemCall::syncFile && fs::is_directory(path, ignored)) call = SystemCall::syncDirectory;
    return injectFault(call, path);
}

template <class... Arguments>
auto callOriginal(const char* name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(::dlsym(RTLD_NEXT, name))(arguments...);
}

}  // namespace

StorageFault::StorageFault(const fs::path& directory, Handler handler) {
    FaultState& state = getFaultState();
    const std::scoped_lock lock(state.mutex);
    state.pathPrefix = fs::weakly_canonical(directory).string() + '/';
    state.handler = std::move(handler);
    isFaultActive = true;
}

StorageFault::StorageFault(const fs::path& directory, SystemCall call, int errorNumber, int successCount)
    : StorageFault(directory, [=](SystemCall actualCall, const fs::path& /*path*/) mutable {
          return actualCall == call && successCount-- <= 0 ? errorNumber : 0;
      }) {}

StorageFault::~StorageFault() {
    FaultState& state = getFaultState();
    const std::scoped_lock lock(state.mutex);
    isFaultActive = false;
    state.handler = nullptr;
}

}  // namespace dn::test

using dn::test::callOriginal;
using dn::test::injectFault;
using dn::test::SystemCall;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's names are reserved.
extern "C" {

int fsync(int descriptor) {
    return injectFault(SystemCall::syncFile, descriptor) ? -1 : callOriginal("fsync", descriptor);
}

int fdatasync(int descriptor) {
    return injectFault(SystemCall::syncFile, descriptor) ? -1 : callOriginal("fdatasync", descriptor);
}

ssize_t write(int descriptor, const void* data, size_t size) {
    static const auto original = reinterpret_cast<decltype(&write)>(::dlsym(RTLD_NEXT, "write"));
    return injectFault(SystemCall::write, descriptor) ? -1 : original(descriptor, data, size);
}

/// Releases the descriptor even when it fails, as the kernel does.
int close(int descriptor) {
    const bool fails = injectFault(SystemCall::close, descriptor);
    const int errorNumber = errno;
    const int result = callOriginal("close", descriptor);
    if (fails) errno = errorNumber;
    return fails ? -1 : result;
}

int rename(const char* source, const char* destination) noexcept {
    return injectFault(SystemCall::rename, destination) ? -1 : callOriginal("rename", source, destination);
}

}  // extern "C"
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
