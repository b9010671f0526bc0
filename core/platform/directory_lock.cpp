#include "core/platform/directory_lock.h"

#include <system_error>

#include "core/domain/error.h"

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#endif

namespace dn {

#ifdef _WIN32

// Without FILE_SHARE_DELETE, only one handle at a time can have DELETE access to the directory.
DirectoryLock::DirectoryLock(const std::filesystem::path& directory)
    : handle_(
          reinterpret_cast<std::intptr_t>(CreateFileW(directory.c_str(), DELETE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                                                      nullptr, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, nullptr))) {
    isHeld_ = handle_ != -1 || GetLastError() != ERROR_SHARING_VIOLATION;
    std::error_code failure;
    if (!is_directory(directory, failure)) throw Error(directory, failure.message());
}

DirectoryLock::~DirectoryLock() {
    if (handle_ != -1) CloseHandle(reinterpret_cast<HANDLE>(handle_));
}

#else

DirectoryLock::DirectoryLock(const std::filesystem::path& directory)
    : handle_(::open(directory.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    if (handle_ < 0) throw Error(directory, std::generic_category().message(errno));
    // Treats a file system without lock support as success; otherwise every project on it would be read-only.
    isHeld_ = ::flock(static_cast<int>(handle_), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

DirectoryLock::~DirectoryLock() { ::close(static_cast<int>(handle_)); }

#endif

}  // namespace dn
