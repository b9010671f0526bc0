#include "core/platform/files.h"

#include <unistd.h>

#include <QCryptographicHash>
#include <QFile>
#include <QFileInfo>
#include <QSaveFile>
#include <QStringDecoder>
#include <algorithm>
#include <cerrno>

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/file_sync.h"
#include "core/platform/qt_path.h"
#include "core/platform/text.h"
#include "core/platform/write_error.h"

namespace dn {
namespace {

/// `ancestors` holds the canonical paths of the parent directories, to detect symbolic link cycles.
void collectFiles(const std::filesystem::path& directory, const std::string& prefix,
                  std::vector<std::filesystem::path>& ancestors, std::vector<std::string>& names) {
    std::filesystem::path canonicalPath = std::filesystem::canonical(directory);
    if (std::ranges::contains(ancestors, canonicalPath)) return;
    ancestors.push_back(std::move(canonicalPath));
    for (const auto& entry : std::filesystem::directory_iterator(directory)) {
        const std::string name = entry.path().filename().string();
        if (name.starts_with('.') || name == "__MACOSX") continue;
        std::error_code ignored;
        if (!entry.is_directory(ignored)) {
            names.push_back(prefix + name);
        } else if (QFileInfo(toQString(entry.path())).isReadable()) {
            collectFiles(entry.path(), prefix + name + '/', ancestors, names);
        }
    }
    ancestors.pop_back();
}

/// QFile::write loses `errno` after a partial write, and reports "Unknown error".
std::error_code writeToDescriptor(int descriptor, std::string_view bytes) {
    while (!bytes.empty()) {
        const auto count = ::write(descriptor, bytes.data(), bytes.size());
        if (count < 0 && errno != EINTR) return getLastError();
        if (count > 0) bytes.remove_prefix(count);
    }
    return {};
}

/// Qt exposes the cause of a failure only as text, so the caller clears `errno` before the call that failed.
[[noreturn]] void throwDeviceError(const std::filesystem::path& file, const QFileDevice& device) {
    const std::error_code code = getLastError();
    throwWriteError(file, code, device.errorString().toStdString());
}

/// Creates the missing directories above `path`, and syncs the entry of each.
void createParentsDurably(const std::filesystem::path& path) {
    const std::filesystem::path parent = path.parent_path();
    std::error_code error;
    if (parent.empty() || parent == path || std::filesystem::exists(parent, error)) return;
    createParentsDurably(parent);
    std::filesystem::create_directory(parent, error);
    if (error) throwWriteError(path, error);
    try {
        syncParentDirectory(parent);
    } catch (const Error&) {
        std::filesystem::remove(parent, error);  // A retry must create and sync it again.
        throw;
    }
}

}  // namespace

std::string readBytes(const std::filesystem::path& file) {
    QFile input(toQString(file));
    if (!input.open(QIODevice::ReadOnly))
        throw Error(file, i18n::tr("cannot be read: {}", input.errorString().toStdString()));
    if (input.size() == 0) return input.readAll().toStdString();  // Pipes report a size of 0.
    std::string bytes(input.size(), '\0');
    if (input.read(bytes.data(), std::ssize(bytes)) != std::ssize(bytes)) {
        throw Error(file, i18n::tr("cannot be read: {}", input.errorString().toStdString()));
    }
    return bytes;
}

std::string readText(const std::filesystem::path& file) {
    std::string text = readBytes(file);
    const auto bomEncoding = QStringConverter::encodingForData(text);
    QStringDecoder decoder(bomEncoding.value_or(QStringConverter::Utf8), QStringConverter::Flag::Stateless);
    if (bomEncoding) text = QString(decoder(text)).toStdString();
    if (decoder.hasError() || !QByteArrayView(text).isValidUtf8())
        throw Error(file, i18n::tr("is not UTF-8 text; save it as UTF-8"));
    return text;
}

void writeNewFile(const std::filesystem::path& file, std::string_view bytes) {
    createParentDirectories(file);
    QFile output(toQString(file));
    errno = 0;
    if (!output.open(QIODevice::WriteOnly | QIODevice::NewOnly)) throwDeviceError(file, output);
    std::error_code error = writeToDescriptor(output.handle(), bytes);
    if (!error) error = checkClose(output.handle());
    if (!error) return;
    output.close();
    QFile::remove(toQString(file));  // The non-static QFile::remove does nothing if closing fails.
    throwWriteError(file, error);
}

void createParentDirectories(const std::filesystem::path& file) {
    std::error_code error;
    if (file.has_parent_path()) std::filesystem::create_directories(file.parent_path(), error);
    if (error) throwWriteError(file, error);
}

void writeAtomically(const std::filesystem::path& file, std::string_view bytes) {
    writeAtomically(file, std::span(&bytes, 1));
}

void writeAtomically(const std::filesystem::path& file, std::span<const std::string_view> parts) {
    createParentsDurably(file);
    QSaveFile output(toQString(file));
    errno = 0;
    if (!output.open(QIODevice::WriteOnly)) throwDeviceError(file, output);
    for (const std::string_view part : parts) {
        if (const std::error_code error = writeToDescriptor(output.handle(), part)) throwWriteError(file, error);
    }
    // commit() ignores the errors of its own sync and close.
    if (const std::error_code error = syncDescriptor(output.handle())) throwWriteError(file, error);
    if (const std::error_code error = checkClose(output.handle())) throwWriteError(file, error);
    errno = 0;
    if (!output.commit()) throwDeviceError(file, output);
    const QFileInfo info(toQString(file));
    syncParentDirectory(info.isSymbolicLink() ? toPath(info.canonicalFilePath()) : file);
}

void moveDurably(const std::filesystem::path& source, const std::filesystem::path& destination) {
    createParentsDurably(destination);
    syncRecursively(source);
    std::error_code error;
    std::filesystem::rename(source, destination, error);
    if (error) throwWriteError(destination, error);
    syncParentDirectory(destination);
}

std::vector<std::string> listFiles(const std::filesystem::path& directory) {
    std::vector<std::string> names;
    std::vector<std::filesystem::path> ancestors;
    try {
        collectFiles(directory, "", ancestors, names);
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(directory, i18n::tr("cannot be listed: {}", error.code().message()));
    }
    std::ranges::sort(names);
    return names;
}

std::string getLowercaseExtension(const std::filesystem::path& file) { return toLowerAscii(file.extension().string()); }

std::string computeSha256(std::string_view bytes) {
    return QCryptographicHash::hash(QByteArrayView(bytes), QCryptographicHash::Sha256).toHex().toStdString();
}

}  // namespace dn
