#pragma once

#include <cstdint>
#include <filesystem>

namespace dn {

/// An exclusive lock on a directory, required to write a project's labels and settings. Unlike QLockFile, it creates no
/// file and is released however the process exits.
class DirectoryLock {
public:
    /// Does not block. Throws Error if `directory` cannot be opened.
    explicit DirectoryLock(const std::filesystem::path& directory);
    ~DirectoryLock();
    DirectoryLock(const DirectoryLock&) = delete;
    DirectoryLock& operator=(const DirectoryLock&) = delete;

    /// False if another window or command held the lock at construction.
    bool isHeld() const { return isHeld_; }

private:
    std::intptr_t handle_;
    bool isHeld_ = false;
};

}  // namespace dn
