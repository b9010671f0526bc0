#pragma once

#include <filesystem>
#include <string>
#include <system_error>

#include "core/domain/error.h"

namespace dn {

/// A write failed because the file system is full, over quota, read-only or faulty. The next write would fail too, so a
/// loop over files must abort instead of skipping the file.
class StorageError : public Error {
public:
    StorageError(const std::filesystem::path& file, std::error_code code);

    std::error_code code() const { return code_; }

private:
    std::error_code code_;
};

/// Throws StorageError if `code` is a storage failure. Otherwise throws Error with `cause`, or with the message of
/// `code` if `cause` is empty.
[[noreturn]] void throwWriteError(const std::filesystem::path& file, std::error_code code,
                                  const std::string& cause = {});

/// Returns the current `errno`.
std::error_code getLastError();

}  // namespace dn
