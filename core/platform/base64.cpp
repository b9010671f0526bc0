#include "core/platform/base64.h"

#include <QByteArray>

namespace dn {

std::string toBase64(std::string_view bytes) { return QByteArrayView(bytes).toByteArray().toBase64().toStdString(); }

std::string fromBase64(std::string_view text) {
    return QByteArray::fromBase64(QByteArrayView(text).toByteArray()).toStdString();
}

}  // namespace dn
