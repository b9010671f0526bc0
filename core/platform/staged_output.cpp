#include "core/platform/staged_output.h"

#include <algorithm>
#include <vector>

#include "core/platform/file_sync.h"
#include "core/platform/files.h"
#include "core/platform/output_policy.h"
#include "core/platform/temporary_directory.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

constexpr const char* stagedContentName = "content";

/// Lists the entries that are being moved into an existing directory, each between two slashes.
constexpr const char* moveJournalName = "journal";

fs::path findExistingAncestor(fs::path path) {
    while (!fs::exists(path)) path = path.parent_path();
    return path;
}

std::vector<fs::path> listDirectoryEntries(const fs::path& directory) {
    return {fs::directory_iterator(directory), {}};
}

bool isModifiedAfter(const fs::path& path, fs::file_time_type time) {
    if (fs::last_write_time(path) > time) return true;
    return fs::is_directory(path) &&
           std::ranges::any_of(fs::recursive_directory_iterator(path),
                               [&](const auto& entry) { return entry.last_write_time() > time; });
}

/// Removes the entries that an interrupted publication had moved, unless the user has changed one since.
void rollBackMoves(const fs::path& stagingDirectory, const fs::path& destination) {
    const fs::path journal = stagingDirectory / moveJournalName;
    const fs::path content = stagingDirectory / stagedContentName;
    if (!fs::exists(journal) || !fs::exists(content) || fs::is_empty(content)) return;
    const std::string names = readBytes(journal);
    std::vector<fs::path> movedEntries = listDirectoryEntries(destination);
    std::erase_if(movedEntries, [&](const fs::path& entry) {
        return !names.contains('/' + entry.filename().string() + '/') || fs::exists(content / entry.filename());
    });
    const fs::file_time_type startTime = fs::last_write_time(journal);
    if (std::ranges::any_of(movedEntries, [&](const fs::path& entry) { return isModifiedAfter(entry, startTime); }))
        return;
    for (const fs::path& entry : movedEntries) fs::remove_all(entry);
}

}  // namespace

// An existing directory may be a mount point or a shell's working directory, so it is filled rather than replaced.
StagedOutput::StagedOutput(const fs::path& destination)
    : destination_(resolvePath(destination)),
      existingAncestor_(findExistingAncestor(destination_)),
      stagingDirectory_(makeTemporaryDirectory(existingAncestor_)) {
    fs::create_directory(contentDirectory());
}

fs::path StagedOutput::contentDirectory() const { return *stagingDirectory_ / stagedContentName; }

fs::path StagedOutput::archiveFile() const { return *stagingDirectory_ / "archive"; }

void StagedOutput::publish(const fs::path& result) const {
    if (existingAncestor_ == destination_ && result == contentDirectory()) {
        moveEntries();
        return;
    }
    // Another process may have taken the name meanwhile, and rename(2) would replace its file.
    if (fs::exists(fs::symlink_status(destination_)))
        throwWriteError(destination_, make_error_code(std::errc::file_exists));
    try {
        moveDurably(result, destination_);
    } catch (const Error&) {
        std::error_code ignored;
        if (!fs::exists(result)) fs::rename(destination_, result, ignored);  // Only the final sync failed.
        for (fs::path parent = destination_.parent_path(); parent.native().size() > existingAncestor_.native().size();
             parent = parent.parent_path())
            fs::remove(parent, ignored);
        throw;
    }
}

void StagedOutput::moveEntries() const {
    syncRecursively(contentDirectory());
    const std::vector<fs::path> entries = listDirectoryEntries(contentDirectory());
    std::string names = "/";
    for (const fs::path& entry : entries) names += entry.filename().string() + '/';
    writeAtomically(*stagingDirectory_ / moveJournalName, names);
    if (!std::ranges::all_of(listDirectoryEntries(destination_), hasTemporaryName))
        throwWriteError(destination_, make_error_code(std::errc::directory_not_empty));
    std::vector<fs::path> movedEntries;
    try {
        for (const fs::path& entry : entries) {
            fs::rename(entry, destination_ / entry.filename());
            movedEntries.push_back(destination_ / entry.filename());
        }
        syncDirectory(destination_);
    } catch (...) {
        std::error_code ignored;
        for (const fs::path& entry : movedEntries) fs::remove_all(entry, ignored);
        throw;
    }
}

void prepareStagedDestination(const std::string& command, const fs::path& destination) {
    try {
        const fs::path path = resolvePath(destination);
        removeAbandonedDirectories(path,
                                   [&](const fs::path& stagingDirectory) { rollBackMoves(stagingDirectory, path); });
        removeAbandonedDirectories(findExistingAncestor(path.parent_path()));
    } catch (const fs::filesystem_error& error) {
        throwWriteError(destination, error.code());
    }
    const auto hasOnlyTemporaryEntries = [](const fs::path& directory) {
        std::error_code error;
        return std::ranges::all_of(fs::directory_iterator(directory, error), hasTemporaryName) && !error;
    };
    OutputPolicy(command).checkDirectory(destination, hasOnlyTemporaryEntries);
}

}  // namespace dn
