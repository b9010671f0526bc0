#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>

namespace dn::test {

enum class SystemCall : std::uint8_t { write, syncFile, syncDirectory, close, rename };

/// Makes system calls on paths under a directory fail while it exists. It interposes the C library's functions, so it
/// reaches Qt too, and needs no privileges. One instance at a time; any thread may make the calls.
class StorageFault {
public:
    /// Returns the `errno` with which the call fails, or 0 to let it run. For `rename`, `path` is the new name.
    using Handler = std::function<int(SystemCall call, const std::filesystem::path& path)>;

    StorageFault(const std::filesystem::path& directory, Handler handler);

    /// Fails every `call` with `errorNumber`, after the first `successCount`.
    StorageFault(const std::filesystem::path& directory, SystemCall call, int errorNumber, int successCount = 0);

    ~StorageFault();
    StorageFault(const StorageFault&) = delete;
    StorageFault& operator=(const StorageFault&) = delete;
};

}  // namespace dn::test
