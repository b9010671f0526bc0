#include "core/platform/hub/file_chunks.h"

#include <QCryptographicHash>
#include <QFile>

#include "core/domain/tr.h"

namespace dn {

void readChunks(const std::filesystem::path& path, const Message& activity, const Task& task,
                const std::function<void(std::string_view)>& onChunk) {
    QFile input(path);
    std::string buffer(1 << 20, '\0');
    qint64 count = input.open(QIODevice::ReadOnly) ? input.read(buffer.data(), std::ssize(buffer)) : -1;
    for (; count > 0; count = input.read(buffer.data(), std::ssize(buffer))) {
        onChunk(std::string_view(buffer).substr(0, count));
        task.reportProgress(activity, input.pos(), input.size());
    }
    if (count < 0) throw Error(path, i18n::tr("cannot be read: {}", input.errorString().toStdString()));
}

bool matchesChecksum(const std::filesystem::path& path, const HubFile& file, const Task& task) {
    QCryptographicHash hash(QCryptographicHash::Sha256);
    readChunks(path, i18n::tr("Verifying {}", file.name), task,
               [&](std::string_view chunk) { hash.addData(QByteArrayView(chunk)); });
    return hash.result().toHex().toStdString() == file.sha256;
}

}  // namespace dn
