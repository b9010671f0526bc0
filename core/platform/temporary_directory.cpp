#include "core/platform/temporary_directory.h"

#include <unistd.h>
#ifndef _WIN32
#include <sys/file.h>
#endif

#include <QDir>
#include <QFile>
#include <QFileInfo>
#include <QRandomGenerator>
#include <QRegularExpression>
#include <cerrno>
#include <format>

#include "core/platform/qt_path.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporaryPrefix = ".deconvnet-";

/// The hidden directory. Its owner holds a lock on the file `lock`, since NFS does not share locks on directories
/// between hosts. The kernel releases the lock when the process dies.
class LockedDirectory {
public:
    explicit LockedDirectory(const fs::path& root)
        : root_(root), dataDirectory_(root / "data"), lockFile_(toQString(root / "lock")) {}

    ~LockedDirectory() {
        if (!isOwned_) return;
        // Not remove_all(root_): once the lock file is gone, the creator of a new directory may be using it.
        std::error_code ignored;
        fs::remove_all(dataDirectory_, ignored);
        QFile::remove(lockFile_.fileName());
        lockFile_.close();  // NFS retains the entry of an open file.
        fs::remove(root_, ignored);
    }

    LockedDirectory(const LockedDirectory&) = delete;
    LockedDirectory& operator=(const LockedDirectory&) = delete;

    const fs::path& dataDirectory() const { return dataDirectory_; }

    /// Takes a directory that this process has just created. False if another process took it for abandoned first.
    bool tryLockNew() {
        const bool isOpen = lockFile_.open(QIODevice::ReadWrite);
        if (!isOpen && errno == ENOENT) return false;
        // A file system without locks is usable; its directories are never taken for abandoned.
        if (isOpen && (lock() == EWOULDBLOCK || !lockFile_.exists())) return false;
        std::error_code error = isOpen ? std::error_code() : getLastError();
        isOwned_ = true;
        if (isOpen) fs::create_directory(dataDirectory_, error);
        if (error) throwWriteError(root_.parent_path(), error);
        return true;
    }

    bool tryLockAbandoned() {
        isOwned_ = isOwnedByUser() && lockFile_.open(QIODevice::ReadWrite) && lock() == 0;
        return isOwned_;
    }

private:
#ifdef _WIN32
    static bool isOwnedByUser() { return false; }
    static int lock() { return ENOSYS; }
#else
    bool isOwnedByUser() const { return QFileInfo(toQString(root_)).ownerId() == ::geteuid(); }
    int lock() const { return ::flock(lockFile_.handle(), LOCK_EX | LOCK_NB) == 0 ? 0 : errno; }
#endif

    fs::path root_;
    fs::path dataDirectory_;
    QFile lockFile_;
    bool isOwned_ = false;
};

}  // namespace

std::shared_ptr<const fs::path> makeTemporaryDirectory(const fs::path& parent) {
    removeAbandonedDirectories(parent);
    for (;;) {
        const fs::path root =
            parent / std::format("{}tmp-{:016x}", temporaryPrefix, QRandomGenerator::system()->generate64());
        if (!QDir().mkdir(toQString(root), QFile::ReadOwner | QFile::WriteOwner | QFile::ExeOwner))
            throwWriteError(parent, getLastError());
        const auto directory = std::make_shared<LockedDirectory>(root);
        if (directory->tryLockNew()) return {directory, &directory->dataDirectory()};
    }
}

void removeAbandonedDirectories(const fs::path& parent, const std::function<void(const fs::path&)>& beforeRemoval) {
    static const QRegularExpression namePattern("tmp-[0-9a-f]{16}$");
    std::error_code error;
    for (fs::directory_iterator entry(parent, error), end; !error && entry != end; entry.increment(error)) {
        if (!hasTemporaryName(entry->path()) || !namePattern.match(toQString(entry->path())).hasMatch()) continue;
        if (std::error_code ignored; entry->is_symlink(ignored)) continue;
        LockedDirectory directory(entry->path());
        if (directory.tryLockAbandoned() && beforeRemoval) beforeRemoval(directory.dataDirectory());
    }
}

bool hasTemporaryName(const fs::path& entry) { return entry.filename().string().starts_with(temporaryPrefix); }

}  // namespace dn
