#include "core/project/storage/file_set.h"

#include <sys/stat.h>

#include <format>
#include <utility>

#include "core/domain/error.h"
#include "core/platform/file_sync.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr const char* draftDirectoryName = ".draft";
constexpr const char* nextDirectoryName = ".next";

void moveOrThrow(const fs::path& from, const fs::path& to) {
    std::error_code error;
    fs::rename(from, to, error);
    if (error) throwWriteError(to, error);
}

void removeOrThrow(const fs::path& path) {
    std::error_code error;
    fs::remove_all(path, error);
    if (error && error != std::errc::not_a_directory) throw Error(path, error.message());
}

bool entryExists(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path, ignored);
}

}  // namespace

bool mayExist(const fs::path& file) {
    std::error_code ignored;
    return fs::status(file, ignored).type() != fs::file_type::not_found;
}

FileSet::FileSet(fs::path directory, std::vector<std::string> names)
    : directory_(std::move(directory)), names_(std::move(names)) {}

fs::path FileSet::getCommittedPath(const std::string& name) const {
    const fs::path committed = directory_ / nextDirectoryName / name;
    return entryExists(committed) ? committed : directory_ / name;
}

void FileSet::read(const std::function<void()>& reader) const {
    for (;;) {
        const std::string initialSignature = getSignature();
        try {
            reader();
        } catch (const Error&) {
            if (getSignature() == initialSignature) throw;
            continue;
        }
        if (getSignature() == initialSignature) return;
    }
}

void FileSet::replace(const std::function<void(const fs::path&)>& writer) const {
    finishCommit();
    const fs::path draft = directory_ / draftDirectoryName;
    removeOrThrow(draft);
    try {
        writer(draft);
        moveOrThrow(draft, directory_ / nextDirectoryName);
        syncDirectory(directory_);
    } catch (...) {
        std::error_code ignored;
        fs::rename(directory_ / nextDirectoryName, draft, ignored);  // Rolls back a commit that could not be synced.
        fs::remove_all(draft, ignored);
        throw;
    }
    finishCommit();
}

void FileSet::remove() const {
    finishCommit();
    for (const std::string& name : names_) removeOrThrow(directory_ / name);
    removeOrThrow(directory_ / draftDirectoryName);
    if (entryExists(directory_)) syncDirectory(directory_);
    std::error_code ignored;
    fs::remove(directory_, ignored);
}

FileSet::Digest FileSet::computeDigest() const {
    std::string bytes;
    read([&] {
        bytes.clear();
        for (const std::string& name : names_) {
            if (entryExists(getCommittedPath(name))) bytes += name + readBytes(getCommittedPath(name));
        }
    });
    return bytes.empty() ? Digest() : std::hash<std::string>()(bytes);
}

void FileSet::copyTo(const fs::path& directory) const {
    for (const std::string& name : names_) {
        if (entryExists(getCommittedPath(name))) writeAtomically(directory / name, readBytes(getCommittedPath(name)));
    }
}

void FileSet::finishCommit() const {
    const fs::path next = directory_ / nextDirectoryName;
    if (!entryExists(next)) return;
    for (const std::string& name : names_) {
        if (entryExists(next / name)) moveOrThrow(next / name, directory_ / name);
    }
    syncDirectory(directory_);
    removeOrThrow(next);
}

std::string FileSet::getSignature() const {
    std::string signature;
    for (const fs::path& directory : {directory_ / nextDirectoryName, directory_}) {
        for (const std::string& name : names_) {
            const fs::path file = directory / name;
            struct stat fileStatus{};
            std::error_code ignored;
            // The inode distinguishes files of equal size that were written within one clock tick.
            if (::stat(file.string().c_str(), &fileStatus) == 0) {
                const auto modificationTime = fs::last_write_time(file, ignored).time_since_epoch().count();
                signature += std::format("{} {} {}", fileStatus.st_ino, fileStatus.st_size, modificationTime);
            }
            signature += ';';
        }
    }
    return signature;
}

}  // namespace dn
