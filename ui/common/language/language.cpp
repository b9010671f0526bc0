#include "ui/common/language/language.h"

#include <QCoreApplication>
#include <QDir>
#include <QLibraryInfo>
#include <QPointer>
#include <QSettings>
#include <QTranslator>

#include "core/domain/translation.h"
#include "core/platform/message_file.h"

namespace dn::ui {
namespace {

constexpr const char* languageSettingKey = "window/language";
constexpr const char* engineContext = "i18n";
constexpr QLatin1StringView catalogPrefix("deconvnet_");
constexpr QLatin1StringView catalogDirectory(":/translations/");

/// The Qt and application translators for one language, installed for the lifetime of this object.
class TranslationCatalogs : public QObject {
public:
    TranslationCatalogs(const QString& language, QObject* parent) : QObject(parent) {
        loadAndInstall(qtTranslator_, QLibraryInfo::path(QLibraryInfo::TranslationsPath) + "/qtbase_" + language);
        loadAndInstall(applicationTranslator_, catalogDirectory + catalogPrefix + language);
    }

private:
    static void loadAndInstall(QTranslator& translator, const QString& basePath) {
        if (translator.load(basePath + ".qm")) QCoreApplication::installTranslator(&translator);
    }

    QTranslator qtTranslator_;
    QTranslator applicationTranslator_;
};

QPointer<TranslationCatalogs> installedCatalogs;

}  // namespace

QStringList listLanguages() {
    QStringList result;
    for (const QFileInfo& file : QDir(catalogDirectory).entryInfoList({"*.qm"}))
        result << file.baseName().mid(catalogPrefix.size());
    return result;
}

QString matchLanguage(const QStringList& preferred) {
    const QStringList available = listLanguages();
    for (const QString& name : preferred) {
        const QLocale preferredLocale(name);
        for (const QString& language : available) {
            const QLocale locale(language);
            if (locale.language() == preferredLocale.language() && locale.script() == preferredLocale.script())
                return language;
        }
    }
    return "en";
}

QString getLanguageSetting() {
    const QString stored = QSettings().value(languageSettingKey).toString();
    return listLanguages().contains(stored) ? stored : QString();
}

void setLanguageSetting(const QString& language) { QSettings().setValue(languageSettingKey, language); }

void applyLanguage() {
    const QString configuredLanguage = getLanguageSetting();
    delete installedCatalogs;
    installedCatalogs = new TranslationCatalogs(
        configuredLanguage.isEmpty() ? matchLanguage(QLocale::system().uiLanguages()) : configuredLanguage, qApp);
    i18n::installTranslator(
        [](const char* english) { return QCoreApplication::translate(engineContext, english).toStdString(); });
}

QString translateOutput(const QByteArray& output, const std::filesystem::path& messageFile) {
    return QString::fromStdString(attachMessages(output.toStdString(), readMessages(messageFile)).text());
}

}  // namespace dn::ui
