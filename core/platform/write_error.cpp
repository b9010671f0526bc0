#include "core/platform/write_error.h"

#include <algorithm>
#include <array>
#include <cerrno>

#include "core/domain/tr.h"

namespace dn {
namespace {

Message formatWriteFailure(const std::string& cause) { return i18n::tr("cannot be written: {}", cause); }

}  // namespace

StorageError::StorageError(const std::filesystem::path& file, std::error_code code)
    : Error(file, formatWriteFailure(code.message())), code_(code) {}

void throwWriteError(const std::filesystem::path& file, std::error_code code, const std::string& cause) {
    constexpr std::array storageErrors{ENOSPC, EFBIG, EIO, EROFS,
#ifndef _WIN32
                                       EDQUOT, ESTALE
#endif
    };
    if (std::ranges::contains(storageErrors, code.value())) throw StorageError(file, code);
    throw Error(file, formatWriteFailure(cause.empty() ? code.message() : cause));
}

std::error_code getLastError() { return {errno, std::generic_category()}; }

}  // namespace dn
