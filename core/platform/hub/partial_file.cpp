#include "core/platform/hub/partial_file.h"

#include "core/domain/error.h"
#include "core/domain/tr.h"
#include "core/platform/file_sync.h"
#include "core/platform/files.h"
#include "core/platform/write_error.h"

namespace dn {

PartialFile::PartialFile(const std::filesystem::path& path) : file_(path) {
    // Writing through a link would modify a file that is not ours.
    if (std::error_code missing; is_symlink(path, missing))
        throw Error(path, i18n::tr("is a symbolic link, not an incomplete download. Move or delete it."));
    if (!file_.open(QIODevice::Append | QIODevice::Unbuffered)) throwFileError();
}

PartialFile::~PartialFile() {
    if (file_.isOpen() && size() == 0) file_.remove();
}

void PartialFile::append(std::string_view bytes) {
    // After a short write, only the next call reports the cause.
    while (!bytes.empty()) {
        const qint64 written = file_.write(bytes.data(), std::ssize(bytes));
        if (written <= 0) throwFileError();
        bytes.remove_prefix(written);
    }
}

void PartialFile::clear() {
    if (!file_.resize(0)) throwFileError();
}

void PartialFile::sync() {
    std::error_code error = syncDescriptor(file_.handle());
    if (!error) error = checkClose(file_.handle());
    if (!error) return;
    file_.remove();
    throwWriteError(path(), error);
}

void PartialFile::commit(const std::filesystem::path& target) {
    file_.close();
    moveDurably(path(), target);
}

void PartialFile::throwFileError() const {
    const std::error_code code = getLastError();
    throwWriteError(path(), code, file_.errorString().toStdString());
}

}  // namespace dn
