#pragma once

#include <QFile>
#include <cstdint>
#include <filesystem>
#include <string_view>

namespace dn {

/// An incomplete download, which a later process can resume. It is removed on destruction if it is empty.
/// I/O failures throw Error.
class PartialFile {
public:
    explicit PartialFile(const std::filesystem::path& path);
    ~PartialFile();
    Q_DISABLE_COPY_MOVE(PartialFile)

    std::filesystem::path path() const { return file_.filesystemFileName(); }
    std::int64_t size() const { return file_.size(); }

    void append(std::string_view bytes);
    void clear();

    /// Flushes the content to the storage device. After a failure it is unreliable, and is discarded.
    void sync();

    /// Renames the file to `target` durably, replacing any file there.
    void commit(const std::filesystem::path& target);

private:
    [[noreturn]] void throwFileError() const;

    QFile file_;
};

}  // namespace dn
