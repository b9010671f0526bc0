#include "core/platform/digest.h"

#include <QCryptographicHash>
#include <QFile>

#include "core/domain/error.h"
#include "core/domain/tr.h"

namespace dn {

std::string computeDigest(std::initializer_list<std::string_view> parts) {
    QCryptographicHash hash(QCryptographicHash::Blake2b_256);
    for (const std::string_view part : parts) hash.addData(QByteArrayView(part));
    return hash.result().toHex().toStdString();
}

std::string computeFileDigest(const std::filesystem::path& file) {
    QFile input(file);
    QCryptographicHash hash(QCryptographicHash::Blake2b_256);
    if (!input.open(QIODevice::ReadOnly) || !hash.addData(&input))
        throw Error(file, i18n::tr("cannot be read: {}", input.errorString().toStdString()));
    return hash.result().toHex().toStdString();
}

}  // namespace dn
