#include "core/platform/file_sync.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <tuple>
#include <vector>

#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

#ifdef _WIN32
constexpr int syncOpenFlags = O_RDWR;
int syncData(int descriptor) { return ::_commit(descriptor); }
int syncEntries(int /*descriptor*/) { return 0; }
#else
constexpr int syncOpenFlags = O_RDONLY | O_CLOEXEC;
int syncEntries(int descriptor) { return ::fsync(descriptor); }
#ifdef __linux__
int syncData(int descriptor) { return ::fdatasync(descriptor); }
#else
int syncData(int descriptor) { return ::fsync(descriptor); }
#endif
#endif

using SyncFunction = int (*)(int descriptor);

std::error_code callSync(SyncFunction sync, int descriptor) {
    while (sync(descriptor) != 0) {
        if (errno == EINVAL || errno == ENOTSUP) break;
        if (errno != EINTR) return getLastError();
    }
    return {};
}

/// The descriptor is closed even after EINTR.
std::error_code closeDescriptor(int descriptor) {
    return ::close(descriptor) == 0 || errno == EINTR ? std::error_code() : getLastError();
}

std::error_code syncPath(SyncFunction sync, const fs::path& path) {
    const int descriptor = ::open(path.empty() ? "." : path.string().c_str(), syncOpenFlags);
    // A directory may be writable without being readable, and then cannot be synced.
    if (descriptor < 0) return errno == EACCES ? std::error_code() : getLastError();
    const std::error_code syncError = callSync(sync, descriptor);
    const std::error_code closeError = closeDescriptor(descriptor);
    return syncError ? syncError : closeError;
}

void syncFiles(const std::vector<fs::path>& files) {
#ifdef __linux__
    // With all writes in flight first, the files share one journal commit instead of waiting for one each.
    const auto startWriteback = [](int descriptor) {
        return ::sync_file_range(descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    };
    for (const fs::path& file : files) std::ignore = syncPath(startWriteback, file);  // Only a hint.
#endif
    for (const fs::path& file : files) {
        if (const std::error_code error = syncPath(syncData, file)) throwWriteError(file, error);
    }
}

}  // namespace

std::error_code syncDescriptor(int descriptor) { return callSync(syncData, descriptor); }

std::error_code checkClose(int descriptor) {
#ifdef _WIN32
    const int duplicate = ::dup(descriptor);
#else
    const int duplicate = ::fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
#endif
    return duplicate < 0 ? getLastError() : closeDescriptor(duplicate);
}

void syncDirectory(const fs::path& directory) {
    if (const std::error_code error = syncPath(syncEntries, directory)) throwWriteError(directory, error);
}

void syncParentDirectory(const fs::path& path) {
    if (const std::error_code error = syncPath(syncEntries, path.parent_path())) throwWriteError(path, error);
}

void syncRecursively(const fs::path& path) {
    std::vector<fs::path> files;
    std::vector<fs::path> directories;
    try {
        (fs::is_directory(path) ? directories : files).push_back(path);
        if (files.empty()) {
            for (const auto& entry : fs::recursive_directory_iterator(path))
                (entry.is_directory() ? directories : files).push_back(entry.path());
        }
    } catch (const fs::filesystem_error& error) {
        throwWriteError(path, error.code());
    }
    syncFiles(files);
    for (const fs::path& directory : directories) syncDirectory(directory);
}

}  // namespace dn
