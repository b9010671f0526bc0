#include "core/platform/hub/hub_config.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>
#include <QUrl>
#include <initializer_list>

#include "core/platform/qt_path.h"

namespace dn {
namespace {

/// The first of `names` that is set, or else the last.
const char* selectVariable(std::initializer_list<const char*> names) {
    for (const char* name : names) {
        if (!qEnvironmentVariableIsEmpty(name)) return name;
    }
    return *std::rbegin(names);
}

bool readBooleanVariable(const char* name) {
    return QStringList{"1", "on", "yes", "true"}.contains(qEnvironmentVariable(name), Qt::CaseInsensitive);
}

/// Expands a leading ~, $NAME and ${NAME}, as huggingface_hub does for values that no shell has expanded.
QString readPathVariable(const char* name, const QString& defaultPath) {
    QString path = qEnvironmentVariable(name);
    if (path.isEmpty()) return defaultPath;
    if (path == "~" || path.startsWith("~/")) path.replace(0, 1, QDir::homePath());
    QString expanded;
    qsizetype position = 0;
    for (const auto& match : QRegularExpression(R"(\$(?|(\w+)|\{([^}]+)\}))").globalMatch(path)) {
        expanded += path.mid(position, match.capturedStart() - position);
        expanded += qEnvironmentVariable(qPrintable(match.captured(1)), match.captured());
        position = match.capturedEnd();
    }
    return expanded + path.mid(position);
}

/// A line break in the token would end the Authorization header.
std::string sanitizeToken(QByteArray token) {
    return token.replace("\r", "").replace("\n", "").trimmed().toStdString();
}

void readToken(const QString& hubHome, HubConfig& config) {
    const char* variable = selectVariable({"HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"});
    config.token = sanitizeToken(qgetenv(variable));
    config.tokenSource = variable;
    if (!config.token.empty()) return;

    QFile file(readPathVariable("HF_TOKEN_PATH", hubHome + "/token"));
    if (file.open(QIODevice::ReadOnly)) config.token = sanitizeToken(file.readAll());
    config.tokenSource = file.fileName().toStdString();
}

}  // namespace

HubConfig readHubConfig() {
    HubConfig config;
    QString endpoint = qEnvironmentVariable("HF_ENDPOINT").trimmed();
    if (endpoint.isEmpty()) endpoint = "https://huggingface.co";
    while (endpoint.endsWith('/')) endpoint.chop(1);
    config.endpoint = endpoint.toStdString();

    // Not QStandardPaths: huggingface_hub uses ~/.cache on every platform.
    const QString hubHome =
        readPathVariable("HF_HOME", readPathVariable("XDG_CACHE_HOME", QDir::homePath() + "/.cache") + "/huggingface");
    config.cacheDirectory =
        toPath(readPathVariable(selectVariable({"HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE"}), hubHome + "/hub"));

    // A mirror's own credentials need the Authorization header.
    if (!readBooleanVariable("HF_HUB_DISABLE_IMPLICIT_TOKEN") && QUrl(endpoint).userInfo().isEmpty())
        readToken(hubHome, config);

    if (const char* variable = selectVariable({"HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE"});
        readBooleanVariable(variable))
        config.offlineVariable = variable;
    if (const int seconds = qEnvironmentVariableIntValue("HF_HUB_DOWNLOAD_TIMEOUT"); seconds > 0)
        config.stallTimeout = std::chrono::seconds(seconds);
    return config;
}

}  // namespace dn
