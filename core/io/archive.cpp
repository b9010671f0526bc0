#include "core/io/archive.h"

#include <zip.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "core/domain/tr.h"
#include "core/io/image_file.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

namespace fs = std::filesystem;

using ZipHandle = std::unique_ptr<zip_t, decltype(&zip_discard)>;

ZipHandle openZip(const fs::path& archive, int flags) {
    int code = 0;
    ZipHandle zip(zip_open(archive.string().c_str(), flags, &code), zip_discard);
    if (zip) return zip;
    zip_error_t error;
    zip_error_init_with_code(&error, code);
    const std::string cause = zip_error_strerror(&error);
    zip_error_fini(&error);
    throw Error(archive, i18n::tr("cannot be opened as a zip archive: {}", cause));
}

std::vector<zip_stat_t> listEntriesAndCheckLimits(zip_t* zip, const fs::path& archive, const fs::path& directory) {
    const zip_int64_t count = zip_get_num_entries(zip, 0);
    if (count > maxArchiveEntries) {
        throw Error(archive, i18n::tr("has {} entries, which exceeds the limit of {}", count, maxArchiveEntries));
    }
    const std::uint64_t maxTotalBytes = std::max(ratioCheckThresholdBytes, maxExpansionRatio * fs::file_size(archive));
    std::vector<zip_stat_t> entries(count);
    std::uint64_t totalBytes = 0;
    for (zip_int64_t index = 0; index < count; ++index) {
        if (zip_stat_index(zip, index, 0, &entries[index]) != 0) throw Error(archive, zip_strerror(zip));
        if (entries[index].size > maxTotalBytes - totalBytes) {
            throw Error(archive, i18n::tr("the uncompressed size exceeds the limit of {} times the archive size; "
                                          "extract it manually if you trust it",
                                          maxExpansionRatio));
        }
        totalBytes += entries[index].size;
    }
    if (totalBytes > fs::space(directory).available) {
        throw Error(archive, i18n::tr("extraction requires {} MB, which exceeds the free space in {}",
                                      totalBytes / 1'000'000, directory.parent_path().string()));
    }
    return entries;
}

void unpackEntry(zip_t* zip, const zip_stat_t& entry, const fs::path& file, const Task& task) {
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> input(zip_fopen_index(zip, entry.index, 0), zip_fclose);
    if (!input) throw Error(zip_strerror(zip));
    createParentDirectories(file);
    std::ofstream output(file, std::ios::binary);
    if (!output) throwWriteError(file, getLastError());
    std::vector<char> buffer(1U << 16U);
    std::uint64_t totalBytes = 0;
    while (const zip_int64_t bytesRead = zip_fread(input.get(), buffer.data(), buffer.size())) {
        task.throwIfStopped();
        if (bytesRead < 0) throw Error(zip_file_strerror(input.get()));
        totalBytes += bytesRead;
        if (totalBytes > entry.size)
            throw Error(i18n::tr("the entry exceeds its declared size of {} bytes", entry.size));
        if (!output.write(buffer.data(), bytesRead)) throwWriteError(file, getLastError());
    }
    output.close();
    if (!output) throwWriteError(file, getLastError());
}

}  // namespace

std::vector<Message> unpackZip(const fs::path& archive, const fs::path& directory, const Task& task) {
    const ZipHandle zip = openZip(archive, ZIP_RDONLY);
    const std::vector<zip_stat_t> entries = listEntriesAndCheckLimits(zip.get(), archive, directory);
    std::vector<Message> problems;
    for (const zip_stat_t& entry : entries) {
        task.reportProgress(i18n::tr("Unpacking"), static_cast<std::int64_t>(entry.index), std::ssize(entries));
        std::string name = entry.name;
        std::ranges::replace(name, '\\', '/');
        const fs::path relativePath = fs::path(name).lexically_normal();
        if (!relativePath.has_filename()) continue;
        if (relativePath.has_root_path() || *relativePath.begin() == "..") {
            problems.push_back(i18n::tr("{}: the entry {} points outside the archive", archive.string(), name));
            continue;
        }
        try {
            unpackEntry(zip.get(), entry, directory / relativePath, task);
        } catch (const StorageError&) {
            throw;
        } catch (const Error& error) {
            std::error_code ignored;
            fs::remove(directory / relativePath, ignored);
            problems.push_back(i18n::tr("{}: the entry {} is unreadable: {}", archive.string(), name, error.message()));
        }
    }
    return problems;
}

void packZip(const fs::path& directory, const fs::path& archive, const Task& task) {
    ZipHandle zip = openZip(archive, ZIP_CREATE | ZIP_EXCL);
    for (const auto& entry : fs::recursive_directory_iterator(directory)) {
        if (!entry.is_regular_file()) continue;
        const std::string name = entry.path().lexically_relative(directory).generic_string();
        zip_source_t* source = zip_source_file(zip.get(), entry.path().string().c_str(), 0, 0);
        const zip_int64_t index =
            source == nullptr ? -1 : zip_file_add(zip.get(), name.c_str(), source, ZIP_FL_ENC_GUESS);
        if (index < 0) {
            zip_source_free(source);
            throw Error(archive, zip_strerror(zip.get()));
        }
        if (hasImageExtension(name)) zip_set_file_compression(zip.get(), index, ZIP_CM_STORE, 0);
    }
    task.reportProgress(i18n::tr("Packing"), 0, 0);
    std::stop_token stop = task.stop;
    const auto isStopRequested = [](zip_t* /*zip*/, void* token) {
        return static_cast<std::stop_token*>(token)->stop_requested() ? 1 : 0;
    };
    zip_register_cancel_callback_with_state(zip.get(), isStopRequested, nullptr, &stop);
    zip_t* rawHandle = zip.release();
    if (zip_close(rawHandle) == 0) return;
    zip.reset(rawHandle);  // The handle stays open after a failed zip_close.
    task.throwIfStopped();
    const zip_error_t* error = zip_get_error(zip.get());
    const int errorNumber = zip_error_system_type(error) == ZIP_ET_SYS ? zip_error_code_system(error) : 0;
    throwWriteError(archive, {errorNumber, std::generic_category()}, zip_strerror(zip.get()));
}

}  // namespace dn
